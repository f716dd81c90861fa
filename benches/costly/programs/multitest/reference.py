for _ in range(int(input())):
    n = int(input())
    a = sorted(map(int, input().split()))
    print(1 + sum(a[i] != a[i - 1] for i in range(1, n)))

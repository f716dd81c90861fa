from collections import Counter

n = int(input())
a = list(map(int, input().split()))
print(sum(c * (c - 1) // 2 for c in Counter(a).values()))

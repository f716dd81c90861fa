from itertools import accumulate

n = int(input())
a = list(map(int, input().split()))
print(max(accumulate(a)))

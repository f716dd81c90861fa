from itertools import combinations

n, s = map(int, input().split())
a = list(map(int, input().split()))
print(max(t for k in range(n + 1) for c in combinations(a, k) if (t := sum(c)) <= s))

M = 998244353
n, k = map(int, input().split())
above = below = 1
for i in range(k):
    above = above * (n - i) % M
    below = below * (i + 1) % M
print(above * pow(below, M - 2, M) % M)

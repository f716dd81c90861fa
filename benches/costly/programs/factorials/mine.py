M = 998244353
f = [1] * 2000001
for i in range(1, len(f)):
    f[i] = f[i - 1] * i % M
n, k = map(int, input().split())
print(f[n] * pow(f[k] * f[n - k], M - 2, M) % M)

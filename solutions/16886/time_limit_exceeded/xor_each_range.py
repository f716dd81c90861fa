# Right, but it tries every k for every pile and XORs each range in a loop.
n = int(input())
grundy = [0] * (n + 1)
answer = -1
for pile in range(3, n + 1):
    reached = set()
    k = 2
    while k * (k + 1) // 2 <= pile:
        rest = pile - k * (k + 1) // 2
        if rest % k == 0:
            total = 0
            for part in range(rest // k + 1, rest // k + k + 1):
                total ^= grundy[part]
            reached.add(total)
            if pile == n and total == 0 and answer == -1:
                answer = k
        k += 1
    while grundy[pile] in reached:
        grundy[pile] += 1
print(answer)

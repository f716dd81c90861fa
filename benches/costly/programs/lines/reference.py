total = least = 0
sums = []
for _ in range(int(input())):
    total += int(input())
    sums.append(total - least)
    least = min(least, total)
print(max(sums))

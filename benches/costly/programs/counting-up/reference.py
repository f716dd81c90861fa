n = int(input())
print(sum(i % 3 == 0 or i % 5 == 0 for i in range(1, n + 1)))

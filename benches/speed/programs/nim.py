input()
total = 0
for pile in map(int, input().split()):
    total ^= pile // 2 + 1 if pile % 2 else pile // 2 - 1
print("koosaga" if total else "cubelover")

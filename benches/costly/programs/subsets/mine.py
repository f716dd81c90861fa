n, s = map(int, input().split())
sums = 1
for x in map(int, input().split()):
    sums |= sums << x
print((sums & ((2 << s) - 1)).bit_length() - 1)

import numpy as np

input()
piles = np.array(input().split(), np.int64)
total = np.bitwise_xor.reduce(np.where(piles % 2, piles // 2 + 1, piles // 2 - 1))
print("koosaga" if total else "cubelover")

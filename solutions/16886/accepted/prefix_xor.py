# Each pile hands its result on to the splits in which it is the largest part.
def main():
    n = int(input())
    half = n // 2 + 1
    prefix = [0] * (half + 1)
    reached = [0] * (half + 1)  # a bit for each number that a split of this pile leads to
    for last in range(1, half + 1):
        bits = reached[last]
        total = prefix[last] = prefix[last - 1] ^ (((bits + 1) & ~bits).bit_length() - 1)
        pile = last
        for first in range(last - 1, 0, -1):
            pile += first
            if pile > half:
                break
            reached[pile] |= 1 << (total ^ prefix[first - 1])

    k = 2
    while k * (k + 1) // 2 <= n:
        before, rest = divmod(n - k * (k + 1) // 2, k)
        if rest == 0 and prefix[before + k] == prefix[before]:
            return k
        k += 1
    return -1


print(main())

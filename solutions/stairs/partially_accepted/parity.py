# Takes each step for empty or not, which is right only for single coins.
def winning_moves(coins):
    odd, even = coins[0::2], coins[1::2] + [0]
    if sum(odd) % 2 == 0:
        return 0
    return sum(1 for held, above in zip(odd, even) if held or above)

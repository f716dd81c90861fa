# With at most two steps, the one winning move clears the first.
def winning_moves(coins):
    return 1 if coins[0] > 0 else 0

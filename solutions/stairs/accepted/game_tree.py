# Plays every game out.
from functools import cache


@cache
def count(coins):
    moves = 0
    for at, held in enumerate(coins):
        for taken in range(1, held + 1):
            after = list(coins)
            after[at] -= taken
            if at > 0:
                after[at - 1] += taken
            moves += count(tuple(after)) == 0
    return moves


def winning_moves(coins):
    return count(tuple(coins))

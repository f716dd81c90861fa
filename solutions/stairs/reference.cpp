// Only the odd steps count, as piles of Nim: coins that reach an even step can be moved on at once.
// A pile may also grow, by coins from the step above it.
#include "stairs.h"

int winning_moves(const std::vector<int>& coins) {
    int steps = coins.size(), sum = 0, moves = 0;
    for (int at = 0; at < steps; at += 2) sum ^= coins[at];
    if (sum == 0) return 0;
    for (int at = 0; at < steps; at += 2) {
        int wanted = coins[at] ^ sum;
        int above = at + 1 < steps ? coins[at + 1] : 0;
        if (wanted - coins[at] <= above) moves++;
    }
    return moves;
}

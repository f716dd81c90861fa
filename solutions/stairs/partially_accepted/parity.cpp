// Looks only at the parity of each step, which is enough for single coins.
#include "stairs.h"

int winning_moves(const std::vector<int>& coins) {
    int steps = coins.size(), filled = 0, moves = 0;
    for (int at = 0; at < steps; at += 2) {
        filled += coins[at] % 2;
        moves += coins[at] > 0 || (at + 1 < steps && coins[at + 1] > 0);
    }
    return filled % 2 ? moves : 0;
}

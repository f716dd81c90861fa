#include <vector>

// coins[0] is the lowest step.
int winning_moves(const std::vector<int>& coins);

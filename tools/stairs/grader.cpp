#include <cstdio>

#include "stairs.h"

int main() {
    int steps;
    if (std::scanf("%d", &steps) != 1) return 1;
    std::vector<int> coins(steps);
    for (int& count : coins) {
        if (std::scanf("%d", &count) != 1) return 1;
    }
    std::printf("%d\n", winning_moves(coins));
}

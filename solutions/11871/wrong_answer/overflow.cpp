// Folds both parities into one formula, whose doubled pile overflows an int for the largest piles.
#include <iostream>

int main() {
    int n, total = 0;
    std::cin >> n;
    while (n--) {
        int pile;
        std::cin >> pile;
        int doubled = 2 * pile;
        doubled += pile % 2 ? 2 : -4;
        total ^= doubled >> 2;
    }
    std::cout << (total ? "koosaga" : "cubelover") << '\n';
}

// Lets a pile of 2 be taken whole, which gives it the number 1. It is dead, and has the number 0.
#include <iostream>

int main() {
    int n, total = 0;
    std::cin >> n;
    while (n--) {
        int pile;
        std::cin >> pile;
        if (pile <= 2) total ^= 1;
        else total ^= pile % 2 ? pile / 2 + 1 : pile / 2 - 1;
    }
    std::cout << (total ? "koosaga" : "cubelover") << '\n';
}

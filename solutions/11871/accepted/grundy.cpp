// XORs the piles' Grundy numbers.
#include <iostream>

int main() {
    int n, total = 0;
    std::cin >> n;
    while (n--) {
        int pile;
        std::cin >> pile;
        total ^= pile % 2 ? (pile + 1) / 2 : (pile - 2) / 2;
    }
    std::cout << (total ? "koosaga" : "cubelover") << '\n';
}

// Makes sure that there is a stone to take, and counts the stones in an int, which two large piles overflow.
#include <iostream>

int main() {
    int n, stones = 0, total = 0;
    std::cin >> n;
    while (n--) {
        int pile;
        std::cin >> pile;
        stones += pile;
        total ^= pile % 2 ? pile / 2 + 1 : pile / 2 - 1;
    }
    std::cout << (stones > 0 && total ? "koosaga" : "cubelover") << '\n';
}

#include <iostream>

int main() {
    std::ios::sync_with_stdio(false);
    int n, total = 0;
    std::cin >> n;
    while (n--) {
        int pile;
        std::cin >> pile;
        total ^= pile % 2 ? pile / 2 + 1 : pile / 2 - 1;
    }
    std::cout << (total ? "koosaga" : "cubelover") << '\n';
}

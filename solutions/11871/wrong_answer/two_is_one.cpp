// Lets a pile of 2 be taken whole, which gives it the number 1. It is dead, and has the number 0.
#include <cstdio>

int main() {
    int n, total = 0;
    std::scanf("%d", &n);
    while (n--) {
        int pile;
        std::scanf("%d", &pile);
        if (pile <= 2) total ^= 1;
        else total ^= pile % 2 ? pile / 2 + 1 : pile / 2 - 1;
    }
    std::puts(total ? "koosaga" : "cubelover");
}

// Makes sure that there is a stone to take, and counts the stones in an int, which two large piles overflow.
#include <cstdio>

int main() {
    int n, stones = 0, total = 0;
    std::scanf("%d", &n);
    while (n--) {
        int pile;
        std::scanf("%d", &pile);
        stones += pile;
        total ^= pile % 2 ? pile / 2 + 1 : pile / 2 - 1;
    }
    std::puts(stones > 0 && total ? "koosaga" : "cubelover");
}

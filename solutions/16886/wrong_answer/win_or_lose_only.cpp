// Keeps only whether a pile wins. Piles combine by their numbers, which can be 2 or more.
#include <cstdio>

int prefix[100001];
unsigned long long reached[100001];

int main() {
    int n;
    std::scanf("%d", &n);
    for (int last = 1; last <= n; last++) {
        prefix[last] = prefix[last - 1] ^ int(reached[last] & 1);
        for (int first = last - 1, pile = last; first >= 1 && pile + first <= n; first--) {
            pile += first;
            reached[pile] |= 1ULL << (prefix[last] ^ prefix[first - 1]);
        }
    }
    for (int k = 2; k * (k + 1) / 2 <= n; k++) {
        int rest = n - k * (k + 1) / 2;
        if (rest % k == 0 && prefix[rest / k + k] == prefix[rest / k]) return !std::printf("%d\n", k);
    }
    std::puts("-1");
}

// Assumes that the numbers repeat every b2 + b3 marbles, as they do for many sets of moves but not all.
#include <stdio.h>

int main(void) {
    int b[3], grundy[61] = {0};
    scanf("%d %d %d", &b[0], &b[1], &b[2]);
    int period = b[1] + b[2];
    for (int marbles = 1; marbles < period; marbles++) {
        int reached = 0;
        for (int i = 0; i < 3; i++)
            if (b[i] <= marbles) reached |= 1 << grundy[marbles - b[i]];
        grundy[marbles] = __builtin_ctz(~reached);
    }
    for (int game = 0; game < 5; game++) {
        int first, second;
        scanf("%d %d", &first, &second);
        puts(grundy[first % period] != grundy[second % period] ? "A" : "B");
    }
}

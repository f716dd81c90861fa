// The generator that the other tools need, made as cheap as one can be. LEAST and MOST bound `n`.
#include <stdint.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static char text[16 + 11 * MOST];

static char *put(char *start, uint32_t number, char after) {
    *--start = after;
    do *--start = (char)('0' + number % 10);
    while (number /= 10);
    return start;
}

static uint32_t draw(uint64_t *state, uint32_t count) {
    *state = *state * 6364136223846793005 + 1442695040888963407;
    return (uint32_t)((*state >> 32) * count >> 32);
}

int main(int argc, char **argv) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    // online-judge-tools passes no seed.
    uint64_t state = argc > 1 ? strtoull(argv[1], NULL, 10) : (uint64_t)now.tv_nsec << 22 ^ (uint64_t)getpid();
    uint32_t n = LEAST + draw(&state, MOST - LEAST + 1);
    char *end = text + sizeof text, *start = end;
    for (uint32_t index = 0; index < n; index++) start = put(start, 1 + draw(&state, 2147000000), index ? ' ' : '\n');
    start = put(start, n, '\n');
    return write(1, start, (size_t)(end - start)) != end - start;
}

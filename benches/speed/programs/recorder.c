// Keeps one input in ONE_IN, chosen by its content, in FOLDER.
#include <stdint.h>
#include <stdio.h>

int main(void) {
    static char text[1 << 16], path[4096];
    size_t size = fread(text, 1, sizeof text, stdin);
    uint64_t hash = 0;
    for (size_t index = 0; index < size; index++) hash = (hash + (uint64_t)text[index]) * 0x9E3779B97F4A7C15;
    if ((hash >> 40) % ONE_IN != 0) return 0;
    snprintf(path, sizeof path, "%s/%016llx", FOLDER, (unsigned long long)hash);
    FILE *file = fopen(path, "w");
    return !file || fwrite(text, 1, size, file) != size;
}

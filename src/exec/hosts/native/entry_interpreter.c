// The interpreter calls this once, and it returns at the start of each run, with a new random number.

uint64_t refute_serve(uint64_t start_micros) {
    serve_snapshots(NULL, start_micros);
    uint64_t seed = 0;
    kernel(SYS_getrandom, &seed, sizeof seed, 0);
    return seed;
}

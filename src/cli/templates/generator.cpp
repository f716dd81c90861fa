// A generator, for --gen. Its last argument is a seed, and it prints one input.
// The same seed must give the same input.
#include <cstdlib>
#include <iostream>
#include <random>

int main(int argc, char** argv) {
    std::mt19937_64 rng(std::atoll(argv[argc - 1]));
    auto between = [&](long long low, long long high) { return low + (long long)(rng() % (high - low + 1)); };

    // Most bugs show on small inputs, and the rest at the limits.
    long long n = between(1, between(0, 9) ? 5 : 100), greatest = between(0, 1) ? 5 : 1000000000;
    std::cout << n << '\n';
    for (int i = 1; i <= n; i++) std::cout << between(1, greatest) << (i < n ? ' ' : '\n');
}

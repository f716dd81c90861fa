# Print n choose k modulo the prime p.
n: 0..1e18, k: 0..n, p: 2..1e5 prime

# Print the sum of the distances between all pairs of vertices, modulo 1000000007, and the diameter.
n: 1..2e5
repeat n - 1 as tree { u v: 1..n, w: 1..1e9 }

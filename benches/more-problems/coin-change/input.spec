# Print the fewest coins that make the amount, or -1.
n: 1..100, x: 1..1e6
c[n]: 1..1e6 distinct

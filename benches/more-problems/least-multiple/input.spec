# Print the least common multiple, or "large" if it is above 1e18.
n: 1..100
a[n]: 1..1e18

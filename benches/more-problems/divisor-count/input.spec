# Print the number of divisors.
n: 1..1e12

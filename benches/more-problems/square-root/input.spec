# Print the integer square root of each number.
t: 1..100
repeat t { n: 0..1e18 }

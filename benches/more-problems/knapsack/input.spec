# Print the greatest value of items that weigh at most c together.
n: 1..100, c: 1..1e5
repeat n { w: 1..c, v: 1..1e9 }

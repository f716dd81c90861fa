n: 2..2e5
repeat n-1 as tree { u v: 1..n }

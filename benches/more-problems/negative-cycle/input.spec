# Print whether a directed graph has a cycle of negative weight.
n: 1..2500, m: 1..5000
repeat m as digraph { u v: 1..n, w: -1e9..1e9 }

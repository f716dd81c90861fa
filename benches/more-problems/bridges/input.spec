# Count the bridges of an undirected graph.
n: 1..1e5, m: 0..2e5
repeat m as graph { u v: 1..n }

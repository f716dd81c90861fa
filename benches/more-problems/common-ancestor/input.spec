# Vertex 1 is the root. Print the lowest common ancestor of each pair.
n: 2..2e5, q: 1..2e5
repeat i in 2..n { p: 1..i-1 }
repeat q { u v: 1..n }

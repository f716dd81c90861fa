# Print the number of paths from 1 to n in a DAG modulo 1000000007, or "none" if there is no path.
n: 2..1e5, m: 0..2e5
repeat m as dag { u v: 1..n }

# Count the subarrays whose sum is k.
n: 1..2e5, k: -1e14..1e14
a[n]: -1e9..1e9

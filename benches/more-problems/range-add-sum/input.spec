# Add x to a[l..r], or print the sum of a[l..r].
n q: 1..1e5
a[n]: -1e6..1e6
repeat q {
  one of {
    "1", l r: 1..n sorted, x: -1e6..1e6
    "2", l r: 1..n sorted
  }
}

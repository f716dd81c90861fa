# A queue: push x, pop (if it is not empty), and print the maximum (or -1).
q: 1..2e5
repeat q {
  one of {
    "push", x: 0..1e9
    "pop"
    "max"
  }
}

"""A validator, for --validator. It reads one input from stdin.

Its exit status is the verdict: 0 if the input is valid. What it writes to stderr is shown.
"""

import re
import sys


def integers(name: str, count: int, low: int, high: int) -> "list[int]":
    """One line of them, as a judge writes it."""
    line = sys.stdin.readline()
    tokens = line[:-1].split(" ")
    if not line.endswith("\n") or len(tokens) != count or not all(re.fullmatch("0|-?[1-9][0-9]*", it) for it in tokens):
        sys.exit(f"{name} is not a line of {count} plain integers")
    values = [int(token) for token in tokens]
    if not all(low <= value <= high for value in values):
        sys.exit(f"{name} is out of range")
    return values


(n,) = integers("n", 1, 1, 100)
a = integers("a", n, 1, 10**9)
if sys.stdin.read():
    sys.exit("the input goes on after its end")

"""A generator, for --gen. Its last argument is a seed, and it prints one input.

The same seed must give the same input.
"""

import random
import sys

rng = random.Random(int(sys.argv[-1]))

# Most bugs show on small inputs, and the rest at the limits.
n = rng.randint(1, 5 if rng.random() < 0.9 else 100)
greatest = rng.choice([5, 10**9])
print(n)
print(*(rng.randint(1, greatest) for _ in range(n)))

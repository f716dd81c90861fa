"""An interactor, for --interactor. It is run as: interactor INPUT RESULT ANSWER

It reads what the solution writes, and the solution reads what it writes.
Its exit status is the verdict: 0 accepts, and 1 rejects. What it writes to stderr is shown.
"""

import sys
from pathlib import Path

# The input is `n secret`. The solution gets n, and guesses until the reply is `=`.
n, secret = map(int, Path(sys.argv[1]).read_text().split())
print(n, flush=True)  # every reply needs the flush
for _ in range(30):
    try:
        guess = int(input())
    except (EOFError, ValueError):
        sys.exit("expected a guess")
    print("<" if secret < guess else ">" if secret > guess else "=", flush=True)
    if guess == secret:
        sys.exit(0)
sys.exit("too many guesses")

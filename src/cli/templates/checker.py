"""A checker, for --checker. It is run as: checker INPUT OUTPUT ANSWER

Its exit status is the verdict: 0 accepts, and 1 rejects. What it writes to stderr is shown.
"""

import sys
from pathlib import Path

given, output, answer = (Path(name).read_text(errors="replace").split() for name in sys.argv[1:4])

# Put your rule here: read the input from `given`, and check that the output is as good as the reference's answer.
if len(output) != len(answer):
    sys.exit(f"expected {len(answer)} tokens, got {len(output)}")
for expected, got in zip(answer, output):
    if got != expected:
        sys.exit(f"expected {expected}, got {got}")

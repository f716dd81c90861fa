#!/bin/bash
# Runs the suite of verdicts and the shipped check on the back end that uses only POSIX.
set -euo pipefail
# shellcheck source=.ci/tools.sh
. .ci/tools.sh

need ps:procps node:nodejs
export REFUTE_BACKEND=portable
# The other tests there are of the sandbox and of strays, which it does not claim to handle.
cargo test --locked --test verdicts -- --include-ignored programs_get_their_verdicts right_programs
"$REFUTE" check --quiet --no-checked-build --cases 100

#!/bin/bash
# Starts each benchmark on its smallest job. A debug build misses their targets (status 1), so only a crash fails.
set -euo pipefail

# shellcheck source=.ci/tools.sh
. .ci/tools.sh

need /usr/bin/time:time

start() {
    local said status=0
    said=$(cargo test --locked --quiet --bench "$1" -- "${@:2}" 2>&1) || status=$?
    printf '%s\n' "$said"
    [ $status -le 1 ] && ! grep --quiet -e '^Error' -e panicked -e '^error:.*compile' <<< "$said"
}

start bugs primality --seeds 1 --only wrong --flags '--cases 300 --no-checked-build'
start costly lines --seconds 0.5
start inputs --size 2000
start speed rust --seconds 0.05
start testdata primality --part uniform

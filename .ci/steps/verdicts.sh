#!/bin/bash
# Judges programs with the habits of real submissions, and runs the tests that are slow or need the whole sandbox.
set -euo pipefail
# shellcheck source=.ci/tools.sh
. .ci/tools.sh

need node:nodejs
cargo test --locked --lib --test trust --test search -- --ignored
cargo test --locked --test verdicts -- --ignored --skip kotlin --skip go_and_pypy --skip gnu_time

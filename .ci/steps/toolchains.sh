#!/bin/bash
# Judges programs with real PyPy, Go, Mono, Ruby and GHC, and holds refute's measurements to GNU time's.
set -euo pipefail
# shellcheck source=.ci/tools.sh
. .ci/tools.sh

need pypy3:pypy3 go:golang-go /usr/bin/time:time
cargo test --locked --test verdicts -- --ignored go_and_pypy gnu_time
need ruby:ruby mcs:mono-mcs ghc:ghc gdb:gdb
cargo test --locked --test projects -- --ignored

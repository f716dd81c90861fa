#!/bin/bash
# Judges the second corpus: programs with the habits of real submissions.
set -euo pipefail
# shellcheck source=.ci/tools.sh
. .ci/tools.sh

need node:nodejs
cargo test --locked --test verdicts -- --ignored submissions_in_c_and_cpp submissions_in_other_common_languages

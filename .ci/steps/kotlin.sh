#!/bin/bash
# Judges programs with a real Kotlin compiler. Debian's is years behind the judges', so it is conda-forge's.
set -euo pipefail
# shellcheck source=.ci/tools.sh
. .ci/tools.sh

PATH=$PATH:$TOOLS/kotlin/bin
if ! command -v kotlinc > /dev/null; then
    if ! command -v micromamba > /dev/null; then
        echo "skipped: neither kotlinc nor micromamba is installed"
        exit
    fi
    micromamba create --quiet --yes --prefix "$TOOLS/kotlin" --channel conda-forge kotlin=2.3
fi
cargo test --locked --test verdicts -- --ignored kotlin

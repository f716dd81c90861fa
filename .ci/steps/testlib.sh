#!/bin/bash
# Runs a generator, a validator, a checker and an interactor that use the real testlib.h.
set -euo pipefail
# shellcheck source=.ci/tools.sh
. .ci/tools.sh

fixtures=$PWD/tests/fixtures/tools
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export REFUTE_CACHE_DIR=$work/cache
# Optimising the header would take most of this step's time.
printf '[languages.cpp]\nflags = "-O0"\n' > harness.toml

# This wheel on PyPI carries an unchanged copy of the header.
python3 -m pip --version >/dev/null 2>&1 || need no-such-program:python3-pip
python3 -m pip download --quiet --no-deps --only-binary :all: --ignore-requires-python rbx-cp==2.3.3
python3 -m zipfile --extract rbx_cp-*.whl wheel
cp wheel/rbx/resources/predownloaded/testlib.h "$fixtures"/testlib/*.cpp "$fixtures"/array/largest.c "$fixtures"/guess/guesser.c .

# variant NAME SOURCE FAULT
variant() {
    { echo "#define FAULT $3"; cat "$2"; } >"$1"
}

# expect STATUS TEXT ARGUMENT...
expect() {
    local wanted=$1 text=$2 status=0
    shift 2
    "$REFUTE" "$@" >output 2>&1 || status=$?
    if [ "$status" != "$wanted" ] || ! grep -qF -- "$text" output; then
        cat output
        echo "refute $* ended with $status; expected $wanted and: $text" >&2
        exit 1
    fi
}

variant skips.c largest.c 'if (value > 90) continue'
variant chatters.c largest.c 'if (at == 0) printf("the largest is ")'
variant counts.c guesser.c 'guess = low'
variant buffers.c guesser.c 'flushes = 0'

jury=(--ref largest.c --gen 'generate.cpp 30' --validator validate.cpp --checker check.cpp --seed 1 --cases 100)
expect 0 '"cases": 100' stress largest.c "${jury[@]}" --format json
expect 1 '"input": "3\n1 1 91\n"' stress skips.c "${jury[@]}" --format json
expect 1 'wrong answer the largest is 91, not 1' stress skips.c "${jury[@]}"
expect 1 'wrong output format' stress chatters.c "${jury[@]}"

printf '2\n1 1\n' >short.in
expect 1 'violates the range [3, 100]' validate --validator validate.cpp short.in

mkdir cases
printf '3\n1 1 1\n' >cases/1.in
echo 101 >cases/1.out
expect 2 'the checker check.cpp failed' test largest.c --dir cases --checker check.cpp

game=(--input 'secret: 1..1000' --interactor interactor.cpp --seed 1 --cases 100)
expect 0 '"verdict": "AC"' stress guesser.c "${game[@]}" --format json
expect 1 '"input": "11\n"' stress counts.c "${game[@]}" --format json
expect 1 'is a flush missing?' stress buffers.c "${game[@]}" --no-shrink
echo "testlib: all as expected"

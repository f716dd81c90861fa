#!/bin/bash
# Exports the shipped problems, and has the other tools judge them: verifyproblem and oj.
set -euo pipefail
# shellcheck source=.ci/tools.sh
. .ci/tools.sh

venv=$TOOLS/packages
if [ ! -x "$venv/bin/verifyproblem" ]; then
    python3 -m venv "$venv"
    "$venv/bin/pip" install --quiet --disable-pip-version-check \
        problemtools==1.20260907 online-judge-tools==11.5.1 setuptools
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# problemtools asks for Java 21 and PyPy; any JDK and CPython will do here.
mkdir -p "$work/config/problemtools"
cat > "$work/config/problemtools/languages.yaml" << 'END'
java: { compile: 'javac -encoding UTF-8 -sourcepath {path} -d {path} {files}' }
python3: { compile: 'python3 -m py_compile {files}', run: 'python3 "{mainfile}"' }
END

# oj looks for a newer version of itself unless it has just done so.
mkdir -p "$work/cache/online-judge-tools"
checked="{\"time\": $(date +%s), \"version\": \"0\"}"
echo "{\"online-judge-tools\": $checked, \"online-judge-api-client\": $checked}" > "$work/cache/online-judge-tools/pypi.json"

try() {
    local id=$1 icpc=$work/p$1 oj=$work/oj$1 command
    "$REFUTE" export "$id" --to icpc --out "$icpc"
    XDG_CONFIG_HOME=$work/config "$venv/bin/verifyproblem" "$icpc" --parts config validators data submissions

        # oj builds nothing, and has no place for a grader.
    [ -f "solutions/$id/reference.rs" ] || return 0
    "$REFUTE" export "$id" --to oj --out "$oj" --format json > "$work/$id.json"
    rustc -O --edition 2021 "solutions/$id/reference.rs" -o "$oj/a.out"
    mapfile -t command < <(python3 -c 'import json, sys; print(*json.load(sys.stdin)["command"], sep="\n")' < "$work/$id.json")
    (cd "$oj" && PATH=$venv/bin:$PATH XDG_CACHE_HOME=$work/cache "${command[@]}" | tail -1)
}

need time:time
tries=()
for folder in solutions/*/; do
    id=$(basename "$folder")
    try "$id" > "$work/$id.log" 2>&1 &
    tries+=("$!")
done
status=0
for try in "${tries[@]}"; do
    wait "$try" || status=1
done
cat "$work"/*.log
exit $status

#!/bin/bash
# Installs the crate that `cargo package` builds, deletes its source, and has an ordinary user find a bug with it
# in an empty folder.
set -euo pipefail
# shellcheck source=.ci/tools.sh
. .ci/tools.sh

need /usr/bin/g++:g++ /usr/bin/python3:python3 setpriv:util-linux
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
chmod 755 "$work"

# The dependencies that were built for $REFUTE are copied, so that only refute is compiled again.
built=$(dirname "$(realpath "$REFUTE")")
profile=$(basename "$built")
mkdir -p "$work/source" "$work/target/$profile"
cp -a "$built"/{.fingerprint,build,deps} "$work/target/$profile"
# Packaged files bear an old date, so cargo would take the checkout's build for theirs.
rm -rf "$work/target/$profile"/.fingerprint/refute-judge-*
options=()
[ "$profile" != debug ] || options=(--debug)

cargo package --quiet --locked --no-verify --allow-dirty --target-dir "$work/target"
tar --extract --strip-components=1 --directory "$work/source" --file "$work"/target/package/*.crate
cargo install --quiet --locked --path "$work/source" --root "$work/installed" --target-dir "$work/target" "${options[@]}"
rm -rf "$work/source" "$work/target"

mkdir -p "$work/home/empty"
cd "$work/home/empty"
cat > mine.cpp <<'END'
#include <iostream>
int main() {
    int n, value, sum = 0;
    std::cin >> n;
    while (n-- && std::cin >> value) sum += value;
    std::cout << sum << '\n';
}
END
echo 'input(); print(sum(map(int, input().split())))' > brute.py
chown -R nobody "$work/home"

status=0
setpriv --reuid=nobody --regid=nogroup --clear-groups env -i "HOME=$work/home" "PATH=$work/installed/bin:/usr/bin:/bin" \
    refute stress mine.cpp --ref brute.py --input 'n: 1..100; a[n]: 1..1e9' --seed 1 --cases 2000 \
    --shrink-time 10min > "$work/said" || status=$?
cat "$work/said"
[ "$status" = 1 ]
grep -q 'wrong answer on case .*, shrunk' "$work/said"
# The overflow, shrunk to the least sum that shows it.
grep -q 'expected  *2147483648$' "$work/said"
echo "the installed refute found and shrank the bug, as the user nobody"

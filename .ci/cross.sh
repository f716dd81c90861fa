#!/bin/bash
# Lints refute for ARM Linux and macOS, and links both macOS binaries, with conda-forge's standard libraries and Zig.
# It builds everything three more times, so it is not a part of .ci/run. It needs micromamba.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=.ci/tools.sh
. .ci/tools.sh

targets=(aarch64-apple-darwin x86_64-apple-darwin aarch64-unknown-linux-gnu)
# A standard library works only with the compiler that built it, so that comes from there too. It has all the targets only up to 1.94.
[ -x "$TOOLS/rust/bin/cargo" ] || micromamba create -y -q --no-deps -p "$TOOLS/rust" -c conda-forge \
    {rust,rust-std-{x86_64-unknown-linux-gnu,aarch64-apple-darwin,x86_64-apple-darwin,aarch64-unknown-linux-gnu}}=1.94.0
[ -x "$TOOLS/zig/bin/cargo-zigbuild" ] || { python3 -m venv "$TOOLS/zig" && "$TOOLS/zig/bin/pip" install -q cargo-zigbuild ziglang; }

export PATH=$TOOLS/rust/bin:$TOOLS/zig/bin:$PATH CARGO_TARGET_DIR=$TOOLS/cross
# That compiler has `if let` guards only as a feature. The wrappers turn it on for refute alone.
for driver in rustc clippy-driver; do
    printf '#!/bin/sh\nshift\nRUSTC_BOOTSTRAP=1 exec %s "$@" "-Zcrate-attr=feature(if_let_guard)" -Dwarnings\n' $driver > "$TOOLS/guards-$driver"
    chmod +x "$TOOLS/guards-$driver"
done
for target in "${targets[0]}" "${targets[2]}"; do
    RUSTC_WORKSPACE_WRAPPER=$TOOLS/guards-clippy-driver cargo-zigbuild check --locked --ignore-rust-version --target "$target"
done
for target in "${targets[@]:0:2}"; do
        RUSTC_WORKSPACE_WRAPPER=$TOOLS/guards-rustc cargo-zigbuild build --locked --ignore-rust-version --target "$target"
done

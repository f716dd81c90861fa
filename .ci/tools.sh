# shellcheck shell=bash
# For the steps to source: where they keep what they install, and how they get Debian's packages.

TOOLS=${XDG_CACHE_HOME:-$HOME/.cache}/refute-ci
mkdir -p "$TOOLS"

# need PROGRAM:PACKAGE…  installs the packages whose programs are missing.
need() {
    local pair missing=()
    for pair in "$@"; do
        PATH=$PATH:/usr/sbin command -v "${pair%:*}" > /dev/null || missing+=("${pair#*:}")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    # Steps run side by side, and apt does not wait for another apt.
    flock "$TOOLS" apt-get update -qq
    DEBIAN_FRONTEND=noninteractive flock "$TOOLS" apt-get install -qq -y --no-install-recommends "${missing[@]}" > /dev/null
}

#!/bin/bash
# The first step of action.yml: names its folders, its caches and its artifact.
set -euo pipefail

artifact=$NAME${SHARD:+-shard-${SHARD/\//-of-}}
work=$RUNNER_TEMP/refute
# A binary runs only on a C library as new as the one that it was built on.
platform=$(uname -m)-$(getconf GNU_LIBC_VERSION | tr -d ' ')
cd "$GITHUB_ACTION_PATH"
sources=$(find Cargo.toml Cargo.lock src -type f -print0 | LC_ALL=C sort -z | xargs -0 sha256sum | sha256sum)

cat >> "$GITHUB_OUTPUT" <<END
tool=$work/tool
tool-key=refute-tool-$platform-${sources:0:32}
cache=$work/cache/$artifact
cache-key=refute-cache-$artifact-$platform-
downloads=$work/downloads/$NAME
reports=$work/reports/$artifact
artifact=$artifact
END

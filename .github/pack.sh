#!/bin/bash
# pack.sh BINARY FOLDER: makes a release's archive, with the manual and the completions, and its checksum.
set -euo pipefail
binary=$1 folder=$2

name=$("$binary" --version | tr ' ' -)-$(uname -m)-$(uname -s | sed 's/Darwin/macos/; s/Linux/linux/')
mkdir -p "$folder/$name/completions"
cp -r "$binary" README.md LICENSE docs "$folder/$name"
"$binary" completions bash > "$folder/$name/completions/refute.bash"
"$binary" completions zsh > "$folder/$name/completions/_refute"
"$binary" completions fish > "$folder/$name/completions/refute.fish"

cd "$folder"
# Only what both GNU's and macOS's tools take.
tar -czf "$name.tar.gz" "$name"
rm -r "$name"
shasum -a 256 "$name.tar.gz" > "$name.tar.gz.sha256"

#!/bin/bash
# The main step of action.yml: runs refute, and leaves its reports in $REPORTS.
set -euo pipefail

# xargs honours quotes as a shell does, but expands and runs nothing.
mkdir -p "$REPORTS"
split=$(mktemp)
xargs -r printf '%s\0' <<< "$COMMAND" > "$split"
mapfile -d '' words < "$split"
rm "$split"

if [ "${words[0]:-}" = merge ]; then
    mkdir -p "$DOWNLOADS"
    words+=("$DOWNLOADS")
fi

# Given after the command, the user's own --junit or --html outranks these.
status=0
if [ -n "$SHARD" ]; then
    # The summary is left to the merged result.
    GITHUB_STEP_SUMMARY='' "$REFUTE" -C "$DIRECTORY" --shard "$SHARD" --format json "${words[@]}" \
        > "$REPORTS/shard-${SHARD%/*}.json" || status=$?
else
    CLICOLOR_FORCE=1 "$REFUTE" -C "$DIRECTORY" --junit "$REPORTS/junit.xml" --html "$REPORTS/report.html" "${words[@]}" \
        || status=$?
fi
echo "status=$status" >> "$GITHUB_OUTPUT"
exit "$status"

#!/bin/bash
# Lints the workflows, the action and its scripts, and the snippets that docs/ci.md offers for pasting.
set -euo pipefail
# shellcheck source=.ci/tools.sh
. .ci/tools.sh

need shellcheck:shellcheck
PATH=$PATH:$TOOLS/actionlint/bin
if ! command -v actionlint > /dev/null; then
    if command -v micromamba > /dev/null; then
        micromamba create --quiet --yes --prefix "$TOOLS/actionlint" --channel conda-forge actionlint=1.7.12
    else
        GOBIN=$TOOLS/actionlint/bin go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
    fi
fi
schema=$TOOLS/jsonschema/bin/check-jsonschema
if [ ! -x "$schema" ]; then
    python3 -m venv "$TOOLS/jsonschema"
    "$TOOLS/jsonschema/bin/pip" install --quiet --disable-pip-version-check check-jsonschema==0.39.0
fi

shellcheck --external-sources .github/*.sh .github/action/*.sh src/workflow/slurm/task.sh

# A repository of the workflows and of each snippet, whose first line is a comment with its file's name.
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
cp -r action.yml .github "$copy"
awk -v copy="$copy" '
    /^```yaml/ { getline; file = copy "/" $2; next }
    /^```/ { file = "" }
    file { sub(/OWNER\/refute@.*/, "./"); print > file }
' docs/ci.md
cd "$copy"
git init --quiet

# actionlint reads only the inputs and outputs of an action, so its steps are also shown to it as a workflow's.
{
    echo "on: { workflow_call: { inputs: {"
    sed -n '/^inputs:/,/^outputs:/s/^  \([a-z-]*\):$/  \1: { type: string },/p' action.yml
    printf '  } } }\njobs:\n action:\n  runs-on: ubuntu-24.04\n'
    sed -n '/^  steps:/,$p' action.yml
} > .github/workflows/steps-of-the-action.yml

actionlint
"$schema" --builtin-schema vendor.github-actions action.yml
"$schema" --builtin-schema vendor.gitlab-ci .gitlab-ci.yml
echo "actionlint passed $(find .github/workflows -type f | wc -l) workflows"

#!/bin/bash
# Tests the HTML report in Chromium, or in the browser that $CHROMIUM names.
set -euo pipefail
# shellcheck source=.ci/tools.sh
. .ci/tools.sh

need npm:npm
if ! CHROMIUM=${CHROMIUM:-$(command -v chromium || command -v google-chrome)}; then
    need chromium:chromium
    CHROMIUM=$(command -v chromium)
fi
npm install --silent --no-audit --no-fund --prefix "$TOOLS/browser" playwright-core@1.64.1 axe-core@4.14.1
CHROMIUM=$CHROMIUM NODE_PATH=$TOOLS/browser/node_modules REFUTE=$(realpath "$REFUTE") node --test tests/reports/browser.mjs

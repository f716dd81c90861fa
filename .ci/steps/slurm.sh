#!/bin/bash
# Tests --slurm against real Slurm.
set -euo pipefail
# shellcheck source=.ci/tools.sh
. .ci/tools.sh

need slurmctld:slurmctld slurmd:slurmd sbatch:slurm-client munged:munge ip:iproute2
REFUTE=$(realpath "$REFUTE") tests/reports/cluster.sh python3 -B tests/reports/slurm.py --verbose

#!/bin/sh
# One task of refute's job array. All that varies comes as arguments, so nothing is ever quoted for a shell.
folder=$1 tasks=$2 jobs=$3 refute=$4
shift 4
[ "$jobs" = auto ] && jobs=${SLURM_CPUS_PER_TASK:-${SLURM_CPUS_ON_NODE:-1}}
# The merged result is reported, once.
unset GITHUB_ACTIONS
exec "$refute" --shard "$SLURM_ARRAY_TASK_ID/$tasks" --jobs "$jobs" --format json "$@" \
    > "$folder/$SLURM_ARRAY_TASK_ID.json"

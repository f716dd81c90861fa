#!/bin/bash
# cluster.sh COMMAND…: runs a command, as root, beside a one-node Slurm cluster that has a network to itself.
set -euo pipefail
[ -n "${IN_OWN_NETWORK:-}" ] || IN_OWN_NETWORK=1 exec unshare --net --uts "$0" "$@"

PATH=$PATH:/usr/sbin
hostname localhost
ip link set lo up
# Slurm's look-ups fail on a machine whose only address is 127.0.0.1.
ip address add 127.0.0.2/8 dev lo

home=$(mktemp -d)
chmod 755 "$home"
daemons=()
finish() {
    [ "$1" = 0 ] || tail -n 15 "$home"/*.log
    timeout 5 scancel --me || true
    kill "${daemons[@]}"
    wait
    rm -rf "$home"
}
trap 'finish $?' EXIT

wait_for() {
    for _ in $(seq 300); do "$@" && return; sleep 0.1; done
    echo "cluster.sh: gave up waiting for: $*" >&2
    return 1
}
is_node_idle() { [ "$(sinfo --noheader --format=%t 2> /dev/null)" = idle ]; }

export SLURM_CONF=$home/slurm.conf
cat > "$SLURM_CONF" <<END
ClusterName=refute
SlurmctldHost=localhost
SlurmUser=root
AuthInfo=socket=$home/munge.socket
StateSaveLocation=$home/state
SlurmdSpoolDir=$home/spool
SlurmctldPidFile=$home/slurmctld.pid
SlurmdPidFile=$home/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
MailProg=/bin/true
NodeName=localhost CPUs=4
PartitionName=all Nodes=localhost Default=YES
END

mungekey --create --keyfile="$home/munge.key"
munged --foreground --force --key-file="$home/munge.key" --socket="$home/munge.socket" \
    --pid-file="$home/munged.pid" --seed-file="$home/munged.seed" &> "$home/munged.log" &
daemons+=($!)
wait_for test -S "$home/munge.socket"
mkdir "$home/state" "$home/spool"
slurmctld -D &> "$home/slurmctld.log" &
daemons+=($!)
slurmd -D &> "$home/slurmd.log" &
daemons+=($!)
wait_for is_node_idle

"$@"

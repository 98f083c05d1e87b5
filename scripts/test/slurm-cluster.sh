#!/bin/bash
# A private two-node Slurm cluster for tests. Usage, as root: slurm-cluster.sh COMMAND...
# Needs Debian's slurmctld, slurmd, slurm-client, munge and iproute2.
set -euo pipefail
# Namespaces of its own keep the test's ports, mounts and signals from the rest of the machine.
[ -n "${ISOLATED:-}" ] || ISOLATED=1 exec unshare --net --pid --mount-proc --kill-child "$0" "$@"
ip link set lo up
ip addr add 127.0.0.2/8 dev lo  # getaddrinfo(AI_ADDRCONFIG) fails when 127.0.0.1 is the only address
D=$(mktemp -d); chmod 755 "$D"; mkdir "$D"/{state,spool-n1,spool-n2}
export D SLURM_CONF=$D/slurm.conf
cat > "$SLURM_CONF" <<CONF
ClusterName=test
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$D/munge.sock
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
StateSaveLocation=$D/state
SlurmdSpoolDir=$D/spool-%n
SlurmctldPidFile=$D/slurmctld.pid
SlurmdPidFile=$D/slurmd-%n.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
MailProg=/bin/true
SchedulerParameters=sched_interval=1,batch_sched_delay=0
KillWait=5
NodeName=n1 NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 Port=17001 CPUs=4
NodeName=n2 NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 Port=17002 CPUs=4
PartitionName=main Nodes=ALL Default=YES State=UP
CONF
pids=()
# After SIGTERM, slurmd would wait for the jobs of a test that failed.
trap 'disown -a; kill -s KILL "${pids[@]}"; rm -rf "$D"' EXIT
mungekey --create --keyfile="$D/munge.key"
munged -F --key-file="$D/munge.key" --socket="$D/munge.sock" --pid-file="$D/munged.pid" --seed-file="$D/munged.seed" >"$D/munged.log" 2>&1 & pids+=($!)
for _ in $(seq 50); do [ -S "$D/munge.sock" ] && break; sleep 0.1; done
slurmctld -D >"$D/slurmctld.log" 2>&1 & pids+=($!)
for n in n1 n2; do slurmd -D -N $n >"$D/$n.log" 2>&1 & pids+=($!); done
for _ in $(seq 60); do [ "$(sinfo -h -t idle -o %D 2>/dev/null)" = 2 ] && break; sleep 0.5; done
echo "slurm up after ${SECONDS}s in $D (pids ${pids[*]})"
"$@"

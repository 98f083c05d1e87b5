#!/bin/bash
# On a real two-node Slurm, a run that loses a task and is requeued, and a job array, give the undisturbed run's bytes.
# Usage, as root: slurm-cluster.sh slurm.sh PLAGBENCH
set -euo pipefail
: "${ISOLATED:?run this under slurm-cluster.sh}"
PLAGBENCH=$(realpath "$1")
export PLAGBENCH
root=$(realpath "$(dirname "$0")/../..")
work=$(mktemp -d)
cd "$work"
trap '[ $? = 0 ] || tail -n 40 "$work"/slurm-*.out; scancel --me; rm -rf "$work"' EXIT

await() {
    for _ in $(seq 1200); do "$@" && return; sleep 0.1; done
    echo "gave up waiting for: $*" >&2
    return 1
}
has_files() { [ "$(find out/detections -type f 2>/dev/null | wc -l)" -ge "$1" ]; }
has_joined() { [ "$(grep -sc 'joined; threads: 2' "slurm-$job.out")" -ge "$1" ] 2>/dev/null; }
is() { [ "$(squeue --noheader --states=all --jobs="$job" --format=%T)" = "$1" ]; }
same() { diff -r --exclude='journal.*' --exclude=pairs.csv calm "$1"; }

# The detector waits while the run has as many results as are allowed, so that each fault comes in mid-run.
cat >gate.sh <<GATE
while [ "\$(ls "$work/out/detections" 2>/dev/null | wc -l)" -ge "\$(cat "$work/allowed")" ]; do sleep 0.1; done
exec python3 "$root/examples/detector.py" "\$@"
GATE
flags=(sample --batch 1 --command 'sh gate.sh {input} {out}')
echo 99 >allowed
"$PLAGBENCH" run "${flags[@]}" --out calm >/dev/null

echo 1 >allowed
job=$(sbatch --parsable --nodes=2 --cpus-per-task=2 "$root/scripts/slurm-run.sh" "${flags[@]}" --out out)
await has_joined 2
await has_files 1
grep -q CERTIFICATE ".plagbench-$job.join"
lose_a_task() {
    local worker task
    worker=$(grep -o 'worker [0-9]* on .* joined' "slurm-$job.out" | tail -n 1 | cut -d' ' -f2)
    task=$(ps -o ppid= -p "$worker" | tr -d ' ')
    [[ $(ps -o args= -p "$worker") == "$PLAGBENCH worker "* && $(ps -ww -o args= -p "$task") == *"bash -c work"* ]]
    kill -s KILL "$task" "$worker"
    await grep -q "worker $worker on .* died" "slurm-$job.out"
}
lose_a_task
echo 6 >allowed
await has_files 6

scontrol requeue "$job"
await is PENDING
# Slurm holds a requeued job back for two minutes, and refuses a launch in the second in which it ended the last.
sleep 2
scontrol update "JobId=$job" StartTime=now
await has_joined 4
grep resuming "slurm-$job.out"
lose_a_task
echo 99 >allowed
await is COMPLETED
same out
echo "a run through two lost tasks and a requeue gave the same bytes"

sbatch --wait --array=1-3 "$root/scripts/slurm-array.sh" 3 shards "${flags[@]}"
"$PLAGBENCH" merge shards/shard-* --out merged >/dev/null
same merged
echo "a job array gave the same bytes"

job=$(sbatch --parsable --nodes=2 "$root/scripts/slurm-run.sh" sample --method none)
await is FAILED
scontrol show job "$job" | grep -q ExitCode=2:0
echo "a job ends with its coordinator's status"

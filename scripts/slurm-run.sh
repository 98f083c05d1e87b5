#!/bin/bash
# One run on a Slurm allocation: the coordinator here, and a worker in each task.
#
#   sbatch --nodes=4 --cpus-per-task=32 scripts/slurm-run.sh CORPUS --out DIR [the flags of `plagbench run`]
#
# The folder that you submit from must be one that all nodes see. PLAGBENCH names the binary if it is not on PATH.
#SBATCH --job-name=plagbench
#SBATCH --requeue
#SBATCH --no-kill
#SBATCH --open-mode=append
set -u

export PLAGBENCH=${PLAGBENCH:-plagbench}
export JOIN_FILE=$PWD/.plagbench-${SLURM_JOB_ID:?submit this script with sbatch}.join
trap 'rm -f "$JOIN_FILE" "$JOIN_FILE.plagbench-key"' EXIT

# Runs in each task. A worker that dies is started again, since the pair that killed it may kill the others too.
work() {
    local tasks_here=$(((SLURM_NTASKS + SLURM_NNODES - 1) / SLURM_NNODES))
    local threads=${SLURM_CPUS_PER_TASK:-$((SLURM_CPUS_ON_NODE / tasks_here))}
    for _ in {1..20}; do
        "$PLAGBENCH" worker --join-file "$JOIN_FILE" --threads "$((threads > 0 ? threads : 1))" && return
        sleep 1
    done
    return 1
}

"$PLAGBENCH" coordinator "$@" --listen 0.0.0.0:0 --join-file "$JOIN_FILE" &
coordinator=$!
trap 'kill "$coordinator" 2>/dev/null' TERM INT

# srun ends when all its tasks have. If they keep ending before the run does, the coordinator must not wait for ever.
(
    for _ in {1..5}; do
        # Some Slurm versions do not pass --cpus-per-task on by themselves.
        srun --kill-on-bad-exit=0 --wait=0 --no-kill ${SLURM_CPUS_PER_TASK:+--cpus-per-task="$SLURM_CPUS_PER_TASK"} \
            bash -c "$(declare -f work); work" && exit
        sleep 2
    done
    echo "the workers keep dying; stopping the coordinator" >&2
    kill "$coordinator"
) &

# The job's status is the coordinator's: srun gives 137 when any task was killed, even if the run finished.
# A signal ends `wait` early. Slurm ends what is left of the workers when this script exits.
while kill -0 "$coordinator" 2>/dev/null; do wait "$coordinator"; done
wait "$coordinator"

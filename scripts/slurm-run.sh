#!/bin/bash
# One run on a Slurm allocation: the coordinator here, and a worker in each task.
#
#   sbatch --nodes=4 --cpus-per-task=32 scripts/slurm-run.sh CORPUS --out DIR [the flags of `plagbench run`]
#   sbatch --nodes=4 --cpus-per-task=32 scripts/slurm-run.sh search SUSPICIOUS [SOURCES] --out DIR [its flags]
#   sbatch --nodes=4 --cpus-per-task=32 scripts/slurm-run.sh bench EXPERIMENT.toml [its flags]
#
# The folder that you submit from must be one that all nodes see. PLAGBENCH names the binary if it is not on PATH.
#SBATCH --job-name=plagbench
#SBATCH --requeue
#SBATCH --no-kill
#SBATCH --open-mode=append
set -u

export PATH PLAGBENCH=${PLAGBENCH:-plagbench}
export JOIN_FILE=$PWD/.plagbench-${SLURM_JOB_ID:?submit this script with sbatch}.join
trap 'rm -f "$JOIN_FILE" "$JOIN_FILE.plagbench-key"' EXIT

subcommand=coordinator
if [[ ${1:-} == search || ${1:-} == bench ]]; then
    subcommand=$1
    shift
fi

# A --stream detector may hold a large model or a GPU, so each task runs one copy of it, which has all the task's CPUs.
export PLAGBENCH_THREADS=
for word; do [[ $word != --stream && $word != --stream=* ]] || PLAGBENCH_THREADS=1; done

# An experiment's paths are relative to its file, also for the workers. If it has a stream, they choose their own threads.
export WORK_FOLDER=$PWD
if [ "$subcommand" = bench ]; then
    [ -f "${1:-}" ] || { echo "the experiment's file must follow the word bench" >&2; exit 2; }
    WORK_FOLDER=$(realpath "$(dirname "$1")")
    [[ $PLAGBENCH != */* ]] || PLAGBENCH=$(realpath "$PLAGBENCH")
    if grep -Eq '^[^#]*\bstream\b[^=]*=' "$1"; then PLAGBENCH_THREADS=own; fi
fi

# Runs in each task. A worker that dies is started again, since the pair that killed it may kill the others too.
work() {
    local tasks_here=$(((SLURM_NTASKS + SLURM_NNODES - 1) / SLURM_NNODES))
    local threads=${PLAGBENCH_THREADS:-${SLURM_CPUS_PER_TASK:-$((SLURM_CPUS_ON_NODE / tasks_here))}}
    local flags=(--join-file "$JOIN_FILE")
    [ "$threads" = own ] || flags+=(--threads "$((threads > 0 ? threads : 1))")
    cd "$WORK_FOLDER" || return
    for _ in {1..20}; do
        "$PLAGBENCH" worker "${flags[@]}" && return
        sleep 1
    done
    return 1
}

"$PLAGBENCH" "$subcommand" "$@" --listen 0.0.0.0:0 --join-file "$JOIN_FILE" &
coordinator=$!
trap 'kill "$coordinator" 2>/dev/null' TERM INT
trap 'kill "$coordinator"; wait "$coordinator"; exit 1' USR2

# srun ends when all its tasks have. If they keep ending before the run does, the coordinator must not wait for ever.
(
    for _ in {1..5}; do
        # Some Slurm versions do not pass --cpus-per-task on by themselves.
        # Without --export, srun would inherit that of sbatch, and the tasks would lose this script's variables.
        srun --export=ALL --kill-on-bad-exit=0 --wait=0 --no-kill \
            ${SLURM_CPUS_PER_TASK:+--cpus-per-task="$SLURM_CPUS_PER_TASK"} bash -c "$(declare -f work); work" && exit
        sleep 2
    done
    echo "the workers keep dying; stopping the coordinator" >&2
    kill -s USR2 $$
) &

# The job's status is the coordinator's: srun gives 137 when any task was killed, even if the run finished.
# A signal ends `wait` early. Slurm ends what is left of the workers when this script exits.
while kill -0 "$coordinator" 2>/dev/null; do wait "$coordinator"; done
wait "$coordinator"

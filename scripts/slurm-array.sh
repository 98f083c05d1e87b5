#!/bin/bash
# One shard of a run in each task of a Slurm job array. The nodes need not reach each other.
#
#   sbatch --array=1-8 --cpus-per-task=8 scripts/slurm-array.sh 8 DIR CORPUS [the flags of `plagbench run`]
#   plagbench merge DIR/shard-* --out DIR/whole
#
# For a search, write `search SUSPICIOUS [SOURCES]` in place of CORPUS.
# The number of shards is given apart from --array, so that `--array=3` can resume shard 3 alone.
#SBATCH --job-name=plagbench-shard
#SBATCH --requeue
#SBATCH --open-mode=append
set -eu

shard=${SLURM_ARRAY_TASK_ID:?submit this script with sbatch --array=1-N}
count=${1:?give the number of shards} folder=${2:?give a folder for the shards}
shift 2
subcommand=run
if [ "${1:-}" = search ]; then
    subcommand=search
    shift
fi

# One worker has all the task's CPUs, so that a model is loaded once. So does the one copy of a --stream detector.
threads=${SLURM_CPUS_PER_TASK:-$SLURM_CPUS_ON_NODE}
for word; do [[ $word != --stream && $word != --stream=* ]] || threads=1; done

export PATH
exec "${PLAGBENCH:-plagbench}" "$subcommand" "$@" --shard "$shard/$count" --out "$folder/shard-$shard" \
    --workers 1 --threads "$threads"

#!/bin/bash
# Two Slurm tasks give the bytes of a local `semantic` run. The cluster has no network, so the model must be cached.
# Usage, as root and in an empty folder: slurm-cluster.sh slurm-semantic.sh PLAGBENCH
set -euo pipefail
: "${ISOLATED:?run this under slurm-cluster.sh}"
export PLAGBENCH=$1
trap '[ $? = 0 ] || tail -n 40 slurm-*.out' EXIT

flags=(sample --method semantic)
"$PLAGBENCH" run "${flags[@]}" --threads 1 --out one-thread >/dev/null
sbatch --wait --nodes=2 --cpus-per-task=2 "$(dirname "$0")/../slurm-run.sh" "${flags[@]}" --out two-tasks
[ "$(grep -c 'joined; threads: 2' slurm-*.out)" = 2 ]
diff -r --exclude='journal.*' --exclude=pairs.csv one-thread two-tasks
echo "two Slurm tasks gave the bytes of a local run"

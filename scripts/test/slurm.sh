#!/bin/bash
# On a real two-node Slurm, the scripts for `sbatch` give the bytes of a local run, also through faults.
# Usage, as root: slurm-cluster.sh slurm.sh PLAGBENCH [MODEL]
# With MODEL, `semantic` is tested too. The cluster has no network, so the model must be a folder or in the cache.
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
has_ended() { is COMPLETED || is FAILED; }
same() { diff -r --exclude='journal.*' --exclude=pairs.csv "$1" "$2"; }
submit() { sbatch --parsable --nodes=2 "$@"; }
run_script=$root/scripts/slurm-run.sh

# The detector waits while the run has as many results as are allowed, so that each fault comes in mid-run.
cat >gate.sh <<GATE
while [ "\$(ls "$work/out/detections" 2>/dev/null | wc -l)" -ge "\$(cat "$work/allowed")" ]; do sleep 0.1; done
exec python3 "$root/examples/detector.py" "\$@"
GATE
flags=(sample --batch 1 --command 'sh gate.sh {input} {out}')
echo 99 >allowed
"$PLAGBENCH" run "${flags[@]}" --out calm >/dev/null

echo 1 >allowed
job=$(submit --cpus-per-task=2 "$run_script" "${flags[@]}" --out out)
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
# Resuming redoes a few finished pairs, which the detector must not hold back.
echo 8 >allowed
# Slurm holds a requeued job back for two minutes, and refuses a launch in the second in which it ended the last.
sleep 2
scontrol update "JobId=$job" StartTime=now
await has_joined 4
await grep resuming "slurm-$job.out"
lose_a_task
echo 99 >allowed
await is COMPLETED
same calm out
echo "a run through two lost tasks and a requeue gave the same bytes"

sbatch --wait --export=PLAGBENCH --array=1-3 "$root/scripts/slurm-array.sh" 3 shards "${flags[@]}"
"$PLAGBENCH" merge shards/shard-* --out merged >/dev/null
same calm merged
echo "a job array gave the same bytes"

# Runs a job that inherits few variables, and the same on this machine: matches_local NAME SUBCOMMAND ARGUMENTS...
matches_local() {
    local name=$1 subcommand=$2 words=("${@:2}")
    "$PLAGBENCH" "${words[@]}" --out "$name-local" >/dev/null
    grep -rq this_offset "$name-local/detections"
    [ "$subcommand" = search ] || words=("${words[@]:1}")
    job=$(submit --cpus-per-task=2 --export=PLAGBENCH,HF_HOME,HF_HUB_CACHE "$run_script" "${words[@]}" --out "$name")
    await has_ended
    is COMPLETED
    same "$name-local" "$name"
    echo "$name: two tasks gave the bytes of a local run"
}
search=(search "$root/corpora/sample/susp" "$root/corpora/sample/src")
matches_local search "${search[@]}"
sbatch --wait --array=1-2 "$root/scripts/slurm-array.sh" 2 search-shards "${search[@]}"
"$PLAGBENCH" merge search-shards/shard-* --out search-merged >/dev/null
same search-local search-merged
matches_local stream run sample --stream "python3 $root/examples/stream.py"
grep -q 'joined; threads: 1' "slurm-$job.out"
[ -z "${2:-}" ] || matches_local semantic run sample --limit 6 --method semantic --set "model=$2"

# The stream's script is found only in the experiment's folder, and one system fails.
mkdir paper
cp "$root"/examples/{stream,detector}.py paper
cat >paper/paper.toml <<'TOML'
[corpora]
whole = "sample"
part = { path = "sample", pairs = "with-cases" }

[systems]
Ours.stream = "python3 stream.py"
Dead.stream = { part = "false" }
Rival.method = "sanchez-perez-2015"
TOML
"$PLAGBENCH" bench paper/paper.toml --out bench-local >/dev/null 2>&1 || true
job=$(submit --cpus-per-task=2 --export=PLAGBENCH "$run_script" bench paper/paper.toml --out bench)
await has_ended
[ "$(grep -c ',complete,' bench/table.csv)/$(grep -c ',failed,' bench/table.csv)" = 4/1 ]
diff <(grep -v ,failed, bench-local/table.csv) <(grep -v ,failed, bench/table.csv)
for cell in {whole,part}/{Ours,Rival}; do same "bench-local/cells/$cell/" "bench/cells/$cell/"; done
echo "bench: the same two tasks served every cell, and gave the bytes of a local experiment"

ends_with() { await has_ended && scontrol show job "$job" | grep -q "ExitCode=$1:0"; }
job=$(submit "$run_script" sample --method none)
ends_with 2
echo "a job ends with its coordinator's status"

# Every worker fails at once, and the script's pauses are skipped.
mkdir broken
ln -s /bin/true broken/sleep
cat >broken/plagbench <<BROKEN
#!/bin/sh
[ "\$1" != worker ] && exec "$PLAGBENCH" "\$@"
BROKEN
chmod +x broken/plagbench
job=$(PLAGBENCH=plagbench PATH=$work/broken:$PATH submit "$run_script" sample --out abandoned)
ends_with 1
grep "keep dying" "slurm-$job.out"

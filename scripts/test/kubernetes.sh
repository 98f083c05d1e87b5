#!/bin/bash
# A real API server accepts the manifests and makes their pods. It can run none, so their commands are run here.
# Usage, as root: kubernetes-api.sh kubernetes.sh PLAGBENCH
set -euo pipefail
: "${ISOLATED:?run this under kubernetes-api.sh}"
PATH=$(dirname "$(realpath "$1")"):$PATH
root=$(realpath "$(dirname "$0")/../..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -r "$root/scripts/kubernetes/." "$work"
cd "$work"

await() {
    for _ in $(seq 240); do "$@" && return; sleep 0.5; done
    echo "gave up waiting for: $*" >&2
    return 1
}
# Tests what kubectl says of some objects: is EXPECTED JSONPATH KIND [NAME] [FLAGS]
is() { [ "$(kubectl get "${@:3}" -o jsonpath="$2")" = "$1" ]; }
pending() { kubectl get pods --field-selector=status.phase=Pending -o name "$@"; }
has_pending() { [ "$(pending "${@:2}" | wc -l)" = "$1" ]; }

mkdir context
sed -n 's/^!//p' "$root/.dockerignore" | (cd "$root" && xargs git ls-files | xargs cp --parents -t "$work/context")
cargo metadata --manifest-path context/Cargo.toml --no-deps --offline --format-version 1 >/dev/null
echo "the image's build context holds the whole workspace"

version=$(plagbench --version)
grep -qF "newTag: ${version#plagbench }}" image/kustomization.yaml || { echo "the image's tag is not that of $version" >&2; exit 1; }

# Only the pod that gives the shared volume its owner needs more than the restricted security standard.
sed -i 's/newName: plagbench/newName: pushed/; s/newTag: .*/newTag: test}/' image/kustomization.yaml
plagbench credentials --address plagbench:7070 --join-file run/join.json
kubectl create namespace shards
await kubectl --namespace=shards get serviceaccount default &>/dev/null
apply() {
    kubectl label namespace "$1" --overwrite "pod-security.kubernetes.io/enforce=$2"
    kubectl apply --namespace="$1" --validate=strict --warnings-as-errors -k "$3"
}
apply default restricted volume
apply default restricted run
apply shards baseline shared-volume
apply shards restricted shards
await has_pending 11 --all-namespaces
[ "$(kubectl get pods --all-namespaces -o jsonpath='{..image}' | xargs -n 1 | sort -u)" = pushed:test ]
has_pending 1 -l "app=$(kubectl get service plagbench -o jsonpath='{.spec.selector.app}')"
for namespace in default shards; do
    for claim in $(kubectl --namespace=$namespace get pods -o jsonpath='{..claimName}'); do
        kubectl --namespace=$namespace get persistentvolumeclaim "$claim" >/dev/null
    done
done
echo "the manifests are valid"

# Starts a Job's container as the kubelet would, with this folder for its root: start NAMESPACE JOB [MORE ARGUMENTS]
start() {
    local words
    mapfile -t words < <(kubectl --namespace="$1" get job "$2" -o json | python3 -c '
import json, sys
container = json.load(sys.stdin)["spec"]["template"]["spec"]["containers"][0]
for word in container.get("command", ["plagbench"]) + container["args"]:
    print(word.replace("$$", "$").replace("=/", "=./"))')
    "${words[@]}" "${@:3}" >/dev/null &
}
# Reports, as the kubelet would, that one of a Job's pods has ended: report NAMESPACE JOB CONTAINER STATUS
report() {
    local state="{name: $3, state: {terminated: {exitCode: $4}}}"
    kubectl --namespace="$1" patch "$(pending --namespace="$1" -l "job-name=$2" | sed -n 1p)" --subresource=status \
        --patch "status: {phase: Failed, containerStatuses: [$state]}"
}
# Stops the last container that was started, as deleting its pod would, and reports its status.
delete() {
    local status=0
    kill -s TERM $!
    wait $! || status=$?
    report "$@" "$status"
}
mkdir join
for file in join.json join.json.plagbench-key; do
    kubectl get secrets -o jsonpath="{.items[0].data.${file//./\\.}}" | base64 -d >"join/$file"
done
# Stands in for the Service's name.
echo "127.0.0.1 localhost plagbench" >hosts
mount --bind hosts /etc/hosts
ip addr add 127.0.0.2/8 dev lo

start default plagbench-coordinator 2>coordinator.log
await grep -q 'plagbench worker' coordinator.log
delete default plagbench-coordinator coordinator
JOB_COMPLETION_INDEX=0 start shards plagbench-shards --set sweeps=100000
await test -e shard-1/run.json
delete shards plagbench-shards shard
rm -r shard-1
await has_pending 11 --all-namespaces
is "" '{.items[*].status.failed}' jobs --namespace=shards
is "" '{.status.failed}' job plagbench-coordinator
echo "a deleted pod is replaced, and does not count as a failure"

start default plagbench-workers
worker=$!
start default plagbench-coordinator
wait $!
wait "$worker"
for index in 0 1 2 3; do
    JOB_COMPLETION_INDEX=$index start shards plagbench-shards
    wait $!
done
plagbench merge shard-* --out merged >/dev/null
diff -r --exclude='journal.*' --exclude=pairs.csv data/run merged
echo "the two ways of running give the same bytes"

report default plagbench-coordinator coordinator 1
await is PodFailurePolicy '{.status.conditions[?(@.type=="Failed")].reason}' job plagbench-coordinator
echo "a run that fails is not tried again"

#!/bin/bash
# A real API server accepts the manifests and makes their pods. It can run none, so their commands are run here.
# Usage, as root: kubernetes-api.sh kubernetes.sh PLAGBENCH
set -euo pipefail
: "${ISOLATED:?run this under kubernetes-api.sh}"
PATH=$(dirname "$(realpath "$1")"):$PATH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -r "$(dirname "$0")/../kubernetes/." "$work"
cd "$work"

plagbench credentials --address plagbench:7070 --join-file run/join.json
kubectl label namespace default pod-security.kubernetes.io/enforce=restricted
for folder in run shards; do kubectl apply --validate=strict --warnings-as-errors -k "$folder"; done
pods() { kubectl get pods --no-headers 2>/dev/null | wc -l; }
for _ in $(seq 120); do [ "$(pods)" = 9 ] && break; sleep 0.5; done
[ "$(pods)" = 9 ]
[ "$(kubectl get pods -l "app=$(kubectl get service plagbench -o jsonpath='{.spec.selector.app}')" -o name | wc -l)" = 1 ]

# Runs a Job's container as the kubelet would, with this folder for its root.
run() {
    local words
    mapfile -t words < <(kubectl get job "$1" -o json | python3 -c '
import json, sys
container = json.load(sys.stdin)["spec"]["template"]["spec"]["containers"][0]
for word in container.get("command", ["plagbench"]) + container["args"]:
    print(word.replace("$$", "$").replace("=/", "=./"))')
    "${words[@]}" >/dev/null
}
mkdir join
for file in join.json join.json.plagbench-key; do
    kubectl get secrets -o jsonpath="{.items[0].data.${file//./\\.}}" | base64 -d >"join/$file"
done
# Stands in for the Service's name.
echo "127.0.0.1 localhost plagbench" >hosts
mount --bind hosts /etc/hosts
ip addr add 127.0.0.2/8 dev lo
run plagbench-workers &
worker=$!
run plagbench-coordinator
wait "$worker"
for index in 0 1 2 3; do JOB_COMPLETION_INDEX=$index run plagbench-shards; done
plagbench merge shard-* --out merged >/dev/null
diff -r --exclude='journal.*' --exclude=pairs.csv data/run merged
echo "the manifests are valid, and their two ways of running give the same bytes"

# One run: a coordinator and its workers. docs/cluster.md says how to use it.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [coordinator.yaml, workers.yaml]
components: [../image]
# Written by: plagbench credentials --address plagbench:7070 --join-file join.json
secretGenerator:
  - name: plagbench-join
    files: [join.json, join.json.plagbench-key]

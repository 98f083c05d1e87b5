# One run in shards, whose pods need no network. docs/cluster.md says how to use it.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [shards.yaml]
components: [../image]

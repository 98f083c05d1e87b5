# The same as ../volume, for shards, whose pods write to the volume from several nodes.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../volume]
patches:
  - patch: |
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: plagbench-data}
      spec: {accessModes: [ReadWriteMany]}
  - path: owner.yaml
replacements:
  - source: {kind: Pod, fieldPath: spec.containers.0.image}
    targets: [{select: {kind: Pod}, fieldPaths: [spec.initContainers.0.image]}]

# The volume of a run, and a pod through which files are copied to and from it. docs/cluster.md says how to use it.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [volume.yaml]
components: [../image]

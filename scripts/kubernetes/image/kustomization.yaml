# The image that every manifest uses. Put in the name and the tag under which you pushed it.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
images:
  - {name: plagbench, newName: plagbench, newTag: 0.1.0}

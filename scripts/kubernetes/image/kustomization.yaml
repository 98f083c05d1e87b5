# The image that every manifest uses. Put in the name under which you pushed it. The tag is plagbench's version.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
images:
  - {name: plagbench, newName: plagbench, newTag: 0.3.0}

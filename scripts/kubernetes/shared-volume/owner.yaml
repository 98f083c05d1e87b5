# By default Kubernetes does not apply `fsGroup` to a ReadWriteMany volume, so root gives it to the image's user.
# A file server that ignores root refuses this. Its volumes are often writable anyway, which the readiness probe tests.
apiVersion: v1
kind: Pod
metadata: {name: plagbench-files}
spec:
  initContainers:
    - name: owner
      image: plagbench
      command: [sh, -c, "chown 65532:65532 /data || true"]
      securityContext:
        runAsNonRoot: false
        runAsUser: 0
        allowPrivilegeEscalation: false
        capabilities: {drop: [ALL], add: [CHOWN]}
      volumeMounts: [{name: data, mountPath: /data}]

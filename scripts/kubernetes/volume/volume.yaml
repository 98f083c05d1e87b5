apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: plagbench-data}
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 5Gi}}
---
apiVersion: v1
kind: Pod
metadata: {name: plagbench-files}
spec:
  automountServiceAccountToken: false
  # `sleep` ignores SIGTERM as a container's first process, and has nothing to save.
  terminationGracePeriodSeconds: 1
  securityContext: {runAsNonRoot: true, fsGroup: 65532, seccompProfile: {type: RuntimeDefault}}
  containers:
    - name: files
      image: plagbench
      command: [sleep, infinity]
      readinessProbe: {exec: {command: [test, -w, /data]}, periodSeconds: 2}
      resources: {requests: {cpu: 100m, memory: 256Mi}}
      securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
      volumeMounts: [{name: data, mountPath: /data}]
  volumes:
    - {name: data, persistentVolumeClaim: {claimName: plagbench-data}}

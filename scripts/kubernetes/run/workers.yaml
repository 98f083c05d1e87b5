apiVersion: batch/v1
kind: Job
metadata: {name: plagbench-workers}
spec:
  # Without `completions`, pods are replaced until one succeeds, which a worker does when the run is over.
  parallelism: 4
  backoffLimit: 50
  podFailurePolicy:
    rules:
      # A pre-empted pod is replaced for as long as it takes.
      - action: Ignore
        onPodConditions: [{type: DisruptionTarget, status: "True"}]
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      securityContext: {runAsNonRoot: true, fsGroup: 65532, seccompProfile: {type: RuntimeDefault}}
      containers:
        - name: worker
          image: plagbench
          args: [worker, --join-file=/join/join.json]
          # A worker takes as many threads as its CPU limit allows.
          resources: {limits: {cpu: "4", memory: 4Gi}}
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
          volumeMounts: [{name: join, mountPath: /join, readOnly: true}]
      volumes:
        # Workers do not get the coordinator's key.
        - name: join
          secret: {secretName: plagbench-join, defaultMode: 0440, items: [{key: join.json, path: join.json}]}

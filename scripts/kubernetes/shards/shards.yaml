apiVersion: batch/v1
kind: Job
metadata: {name: plagbench-shards}
spec:
  completionMode: Indexed
  # Keep this equal to the N in --shard below.
  completions: 4
  parallelism: 4
  backoffLimitPerIndex: 3
  podFailurePolicy:
    rules:
      # A pre-empted pod is replaced for as long as it takes, and resumes.
      - action: Ignore
        onPodConditions: [{type: DisruptionTarget, status: "True"}]
      # So is a pod that was deleted.
      - action: Ignore
        onExitCodes: {operator: In, values: [143]}
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      securityContext: {runAsNonRoot: true, fsGroup: 65532, seccompProfile: {type: RuntimeDefault}}
      containers:
        - name: shard
          image: plagbench
          # Kubernetes counts from 0, and shards count from 1. It also turns $$ into $.
          # A run that is stopped exits 1, as a failed one does, so the shell gives the status of SIGTERM instead.
          command:
            - sh
            - -c
            - >-
              i=$$((JOB_COMPLETION_INDEX + 1));
              trap 'kill $!; wait; exit 143' TERM;
              plagbench run "$@" --shard "$i/4" --out "shard-$i" & wait $!
            - sh
          # Your corpus, such as /data/corpus.zip, and your method.
          args: [sample, --method=topic]
          resources: {limits: {cpu: "4", memory: 4Gi}}
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
          volumeMounts: [{name: data, mountPath: /data}]
      volumes:
        - {name: data, persistentVolumeClaim: {claimName: plagbench-data}}

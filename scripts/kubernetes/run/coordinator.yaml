apiVersion: v1
kind: Service
metadata: {name: plagbench}
spec:
  selector: {app: plagbench-coordinator}
  ports: [{name: grpc, port: 7070}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: plagbench-coordinator}
spec:
  backoffLimit: 10
  podFailurePolicy:
    rules:
      # A pre-empted pod is replaced for as long as it takes, and resumes.
      - action: Ignore
        onPodConditions: [{type: DisruptionTarget, status: "True"}]
      # So is a pod that was deleted, whose coordinator ends with the status of SIGTERM.
      - action: Ignore
        onExitCodes: {operator: In, values: [143]}
      # The input was bad, or pairs were set aside. Another try would wait for workers that have already ended.
      - action: FailJob
        onExitCodes: {operator: In, values: [1, 2]}
  template:
    metadata:
      labels: {app: plagbench-coordinator}
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      securityContext: {runAsNonRoot: true, fsGroup: 65532, seccompProfile: {type: RuntimeDefault}}
      containers:
        - name: coordinator
          image: plagbench
          args:
            # Your corpus, such as /data/corpus.zip, and your method. A search has `search` and its collections here.
            - coordinator
            - sample
            - --method=topic
            - --out=/data/run
            - --listen=0.0.0.0:7070
            - --join-file=/join/join.json
          ports: [{containerPort: 7070}]
          # The kubelet's gRPC probe does not speak TLS.
          readinessProbe: {tcpSocket: {port: 7070}, periodSeconds: 2}
          resources: {requests: {cpu: "1", memory: 2Gi}}
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: join, mountPath: /join, readOnly: true}
      volumes:
        - {name: data, persistentVolumeClaim: {claimName: plagbench-data}}
        - {name: join, secret: {secretName: plagbench-join, defaultMode: 0440}}

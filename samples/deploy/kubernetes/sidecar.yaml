# watch beside one service. Findings go to the sidecar's log. Captures outlive a restart of the
# service's container, but not the pod; mount a persistent volume for that.
apiVersion: v1
kind: Pod
metadata:
  name: orders
spec:
  shareProcessNamespace: true
  containers:
    - name: orders
      image: registry.example/orders
    - name: poolscope
      image: registry.example/poolscope
      args: [watch, --all, --format, json, --capture, /captures, --capture-limit, 200MB]
      securityContext:
        runAsUser: 0
        readOnlyRootFilesystem: true
        allowPrivilegeEscalation: false
        capabilities: {drop: [ALL], add: [SYS_PTRACE, DAC_OVERRIDE]}
      resources:
        requests: {cpu: 20m, memory: 64Mi}
        limits: {memory: 256Mi}
      volumeMounts:
        - {name: captures, mountPath: /captures}
  volumes:
    - name: captures
      emptyDir: {sizeLimit: 256Mi}

# watch on every node, for all its pods. Point node_exporter's --collector.textfile.directory at
# the same host directory.
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: poolscope
spec:
  selector:
    matchLabels: {app: poolscope}
  template:
    metadata:
      labels: {app: poolscope}
    spec:
      hostPID: true
      automountServiceAccountToken: false
      nodeSelector: {kubernetes.io/os: linux, kubernetes.io/arch: amd64}
      containers:
        - name: poolscope
          image: registry.example/poolscope
          args: [watch, --all, --format, json, --capture, /captures, --prometheus, /textfile/poolscope.prom]
          securityContext:
            runAsUser: 0
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL], add: [SYS_PTRACE, DAC_OVERRIDE, PERFMON]}
            # The default profile lets a container read only processes under that same profile.
            appArmorProfile: {type: Unconfined}
          resources:
            requests: {cpu: 30m, memory: 128Mi}
            limits: {memory: 1Gi}
          volumeMounts:
            - {name: captures, mountPath: /captures}
            - {name: textfile, mountPath: /textfile}
      volumes:
        - name: captures
          hostPath: {path: /var/lib/poolscope, type: DirectoryOrCreate}
        - name: textfile
          hostPath: {path: /var/lib/prometheus/node-exporter, type: DirectoryOrCreate}

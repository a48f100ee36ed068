# Restarts a container whose hang is proven, and never one that is merely slow or cannot be read.
# The service's image gets the binary with:
#   COPY --from=registry.example/poolscope /poolscope /usr/local/bin/poolscope
# A probe that may not read the service always passes, so try it once:
#   kubectl exec orders -- poolscope check
apiVersion: v1
kind: Pod
metadata:
  name: orders
spec:
  containers:
    - name: orders
      image: registry.example/orders
      securityContext:
        # For nodes with Yama's ptrace_scope=1. It takes effect only in a container that runs as root.
        capabilities: {add: [SYS_PTRACE]}
      livenessProbe:
        exec:
          command: [poolscope, check, --probe]
        periodSeconds: 20
        timeoutSeconds: 10
        failureThreshold: 2

#!/bin/sh
# debug.sh IMAGE POD CONTAINER [ARGUMENT...]: runs poolscope beside a container of a running pod.
# IMAGE is poolscope's, in your registry. Without arguments it opens the dashboard.
set -eu
[ $# -ge 3 ] || { echo "usage: debug.sh IMAGE POD CONTAINER [ARGUMENT...]" >&2; exit 3; }
image=$1 pod=$2 container=$3
shift 3
[ $# -gt 0 ] || set -- top

# --target joins the container's pid namespace, and the general profile adds SYS_PTRACE.
exec kubectl debug "$pod" --stdin --tty --profile general --image "$image" --target "$container" -- /poolscope "$@"

#!/bin/sh
# runbook.sh PID [DIRECTORY]: checks a service, and keeps the evidence before anyone restarts it.
# Exits as `poolscope check` does.
set -u
pid=${1:?usage: runbook.sh PID [DIRECTORY]}

report=$(poolscope check --format json "$pid")
status=$?
case $status in
0)
    echo "No pool is in trouble."
    exit 0
    ;;
1 | 2) ;;
*)
    printf '%s' "$report" | jq -r '"Could not tell: \(.error)"'
    exit 3
    ;;
esac

printf '%s' "$report" | jq -r '.findings[] | select(.severity != "info")
    | "\(.severity): \(.rule) (\(.confidence))\n  \(.summary)\n  \(.advice // "")"'

evidence=$(mktemp -d "${2:-/var/tmp}/poolscope-$pid-XXXXXX") || exit "$status"
printf '%s\n' "$report" >"$evidence/report.json"
poolscope record --duration 3s -o "$evidence/samples.rec" "$pid"
echo "The evidence is in $evidence."

if printf '%s' "$report" | jq -e 'any(.findings[]; .severity == "critical" and .confidence == "proven"
    and (.rule == "pool-starved" or .rule == "deadlock"))' >/dev/null; then
    echo "This will not clear by itself: restart the service."
elif printf '%s' "$report" | jq -e 'any(.findings[]; .rule == "pool-saturated")' >/dev/null; then
    echo "A restart may only lose the backlog. Next: poolscope size $pid"
fi
exit "$status"

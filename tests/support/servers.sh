# shellcheck shell=bash
# What the soaks on real servers share. Each sets target to the pid of the server in hand.
# shellcheck disable=SC2034,SC2154 # The scripts use and set these variables.
source "$(dirname "${BASH_SOURCE[0]}")/measure.sh"
CHECKS=${CHECKS:-50}
SERVERS=$ROOT/tests/soak/servers
ALARMS=$BUILD/false-alarms

alive() {
    [[ $(cut -d' ' -f3 "/proc/$1/stat" 2>/dev/null) == [RSD] ]]
}

# stays_quiet WHAT [RESTART]: checks $target CHECKS times. RESTART replaces a target that has ended.
stays_quiet() {
    local what=$1 restart=${2:-false} checks=0 alarms=0 began=$SECONDS status
    while ((checks < CHECKS)); do
        status=0
        "$POOLSCOPE" check "$target" >"$SCRATCH/report" 2>&1 || status=$?
        if ((status == 3)) && ! alive "$target"; then
            "$restart"
            continue
        fi
        checks=$((checks + 1))
        ((status)) || continue
        alarms=$((alarms + 1))
        mkdir -p "$ALARMS"
        cp "$SCRATCH/report" "$ALARMS/${what//[, ]/-}-$checks.txt"
    done
    judge "$what" "$alarms alarms in $checks checks, $((SECONDS - began)) s" "$alarms == 0"
}

# Sets port to the one that $target listens on.
find_port() {
    local inodes
    inodes=$(find "/proc/$target/fd" -lname 'socket:*' -printf '%l' 2>/dev/null | tr -c 0-9 ' ')
    port=$(awk -v inodes=" $inodes " '$4 == "0A" && index(inodes, " " $10 " ") { sub(/.*:/, "0x", $2); print $2; exit }' \
        "/proc/$target/net/tcp"*)
    [[ $port ]] && port=$((port))
}

# idle_and_under_wrk WHAT PATH [PARENT]: stops the server, or its PARENT, at the end.
idle_and_under_wrk() {
    local url=http://127.0.0.1:$port$2 load
    stays_quiet "$1, idle"
    for load in 8 64; do
        spawn wrk --threads 1 --connections "$load" --duration "$((CHECKS * 12))s" "$url"
        stays_quiet "$1, wrk with $load connections"
        kill -INT "$PID"
        await_end_of_wrk
    done
    stays_quiet "$1, idle after the load"
    stop "${3:-$target}"
}

await_end_of_wrk() {
    wait "$PID"
    if grep -q 'Non-2xx' "$LOG" || ! grep -q ' [1-9][0-9]* requests in' "$LOG"; then
        miss "  the load" "was not served: $(<"$LOG")"
    else
        row "  the load" "$(awk '/^Requests/ { printf "%d requests a second", $2 }' "$LOG")"
    fi
    stop "$PID"
}

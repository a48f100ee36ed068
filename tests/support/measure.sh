# shellcheck shell=bash
# What the scripts of tests/bench and tests/soak share. Each starts with:
#   source "$(dirname "$0")/../support/measure.sh"
# This sets ROOT, BUILD, POOLSCOPE, JDKS and SCRATCH. At exit, it stops every program that was
# started here, removes SCRATCH, and fails the script if anything called `miss`.
# shellcheck disable=SC2034 # The scripts use these variables.
set -euo pipefail
export LC_ALL=C.UTF-8

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
BUILD=${POOLSCOPE_BUILD:-$ROOT/build}
POOLSCOPE=$BUILD/poolscope
SCRATCH=$(mktemp -d -t poolscope-XXXXXX)
IFS=: read -ra JDKS <<<"${POOLSCOPE_JDKS:-$(realpath "$(command -v javac)" 2>/dev/null | sed 's,/bin/javac$,,')}"

declare -A inputs=()
missed=0

finish() {
    local status=$? pid
    for pid in "${!inputs[@]}"; do stop "$pid"; done
    rm -rf "$SCRATCH"
    exit $((status ? status : missed > 0))
}
trap finish EXIT
trap 'exit 130' INT TERM HUP

# spawn COMMAND...: starts it with a stdin that stays open. Sets PID, and LOG to its output's file.
spawn() {
    local input
    LOG=$(mktemp -p "$SCRATCH")
    mkfifo "$LOG.in"
    "$BUILD/programs/traceable" "$@" <"$LOG.in" >"$LOG" 2>&1 &
    PID=$!
    exec {input}>"$LOG.in"
    inputs[$PID]=$input
}

stop() {
    local input=${inputs[$1]}
    { kill -KILL "$1"; wait "$1"; } 2>/dev/null || true
    exec {input}>&-
    unset "inputs[$1]"
}

# await COMMAND...: repeats it until it succeeds, for as long as the latest program lives.
await() {
    local deadline=$((SECONDS + 300))
    until "$@"; do
        if ((SECONDS > deadline)) || ! kill -0 "$PID" 2>/dev/null; then
            tail "$LOG" >&2
            echo "gave up waiting for: $*" >&2
            exit 1
        fi
        sleep 0.1
    done
}

# start COMMAND...: spawns it, and waits for its "ready" line.
start() {
    spawn "$@"
    await grep -q ^ready "$LOG"
}

# start_java JDK [JVM_OPTION...] CLASS [ARGUMENT...]: starts a sample or test program.
start_java() {
    local jdk=$1 word path
    shift
    for word; do [[ $word == -* ]] || break; done
    path=$("$ROOT/tests/support/classpath" "$jdk" "$word" "$BUILD")
    start "$jdk/bin/java" -XX:+PerfDisableSharedMem -cp "$path" "$@"
}

# jdk_feature JDK: prints 8, 17 and so on.
jdk_feature() {
    "$1/bin/java" -version 2>&1 | sed -nE 's/.*version "(1\.)?([0-9]+).*/\2/p'
}

# row WHAT RESULT: one line of the script's table.
row() {
    printf '%-58s %s\n' "$1" "$2"
}

# miss WHAT RESULT: a row that fails the script.
miss() {
    row "$1" "$2  MISSED"
    missed=$((missed + 1))
}

# judge WHAT RESULT CONDITION: a row that misses unless the arithmetic CONDITION, in awk, holds.
judge() {
    if awk "BEGIN { exit !($3) }"; then row "$1" "$2"; else miss "$1" "$2"; fi
}

# holds WHAT COMMAND...: a row that misses, with the command's output, unless the command succeeds.
holds() {
    if "${@:2}" >"$SCRATCH/holds" 2>&1; then
        row "$1" yes
    else
        miss "$1" no
        tail -n 30 "$SCRATCH/holds"
    fi
}

# judge_flat WHAT COLUMN FILE: misses if a column's peak is higher in the second half of the lines.
judge_flat() {
    local early late
    read -r early late < <(awk -v column="$2" -v lines="$(wc -l <"$3")" '
        { half = NR > lines / 2; if ($column > most[half]) most[half] = $column }
        END { print most[0], most[1] }' "$3")
    judge "most $1, first half and second" "$early, $late" "$late <= $early * 1.1 + 8"
}

median() {
    sort -g | awk '{ value[NR] = $1 } END { print (value[int((NR + 1) / 2)] + value[int(NR / 2) + 1]) / 2 }'
}

# time_ms COMMAND: one cold run of a command line, without a shell. A finding (1 or 2) is no failure
# of poolscope's.
time_ms() {
    local worst=0
    [[ $1 != "$POOLSCOPE"* ]] || worst=2
    hyperfine --shell=none --ignore-failure --runs 1 --style none --export-json "$SCRATCH/run.json" "$1" 2>/dev/null
    jq -e --argjson worst "$worst" '.results[0] | select(.exit_codes[0] | . != null and . <= $worst) | .median * 1000' \
        "$SCRATCH/run.json" || { echo "failed: $1" >&2; return 1; }
}

# median_ms COMMAND: the median of RUNS runs.
median_ms() {
    local i
    for ((i = 0; i < ${RUNS:-11}; i++)); do time_ms "$1"; done | median
}

# paired WHAT OURS PEER [LEAST]: runs two command lines in turn RUNS times, and prints both medians
# and the median of the pairs' ratios, which misses below LEAST.
paired() {
    local i ours peer ratio pairs=$SCRATCH/pairs
    for ((i = 0; i <= ${RUNS:-11}; i++)); do
        ours=$(time_ms "$2")
        peer=$(time_ms "$3")
        echo "$ours $peer"
    done >"$pairs"
    sed -i 1d "$pairs" # The first pair warms both up.
    ours=$(cut -d' ' -f1 "$pairs" | median)
    peer=$(cut -d' ' -f2 "$pairs" | median)
    ratio=$(awk '{ print $2 / $1 }' "$pairs" | median)
    judge "$1" "$(printf '%8.1f ms against %8.1f ms: %6.1fx' "$ours" "$peer" "$ratio")${4:+ (target ${4}x)}" \
        "$ratio >= ${4:-0}"
}

# peak_mb COMMAND...: its peak resident memory.
peak_mb() {
    command time --quiet -f %M -o "$SCRATCH/peak" "$@" >/dev/null || (($? < 3))
    echo $((($(<"$SCRATCH/peak") + 1023) / 1024))
}

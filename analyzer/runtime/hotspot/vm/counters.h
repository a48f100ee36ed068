/* The JVM's performance counters, read from its memory. -XX:-UsePerfData leaves none. */
#pragma once

#include "runtime/hotspot/vm/vm.h"

enum {
    MAX_COLLECTORS = 4,
};

/** Where each counter is; 0 for one that does not exist. */
struct counters {
    remote_addr command;
    remote_addr frequency;
    remote_addr safepoints;
    remote_addr collector_time[MAX_COLLECTORS];
    remote_addr collector_runs[MAX_COLLECTORS];
};

void counters_find(struct counters *counters, const struct vm *vm);

/** The main class, module or jar, without arguments; or nullptr. */
const char *counters_program(const struct counters *counters, const struct vm *vm);

/** Totals of the collector's pauses. Leaves both as they are without counters. */
void counters_read_pauses(const struct counters *counters, const struct vm *vm, int64_t *total_ns,
                          int64_t *count);

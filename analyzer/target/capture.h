/* Two ways to get a running thread's registers and the top of its stack. */
#pragma once

#include "target/target.h"

enum {
    CAPTURE_STACK_BYTES = 32768,
};

struct capture {
    remote_addr pc;
    remote_addr sp;
    remote_addr fp;
    remote_addr r13;
    size_t stack_length;
    uint8_t stack[CAPTURE_STACK_BYTES]; /* from sp upward */
};

/** Asks the kernel for one sample, which does not stop the thread. NULL if perf is refused. */
struct perf_probe *perf_probe_new(int tid);
void perf_probe_free(struct perf_probe *probe);

/** Whether the sample has arrived. */
bool perf_probe_take(struct perf_probe *probe, struct capture *capture);

/**
 * Stops one thread for as long as the copy takes. Any stop can cut a blocking call short, so this
 * is only for a thread that has been seen to do nothing but compute, or that is stopped already.
 */
bool ptrace_capture(struct target *target, int tid, remote_addr stack_end, int64_t deadline_ns,
                    struct capture *capture);

/* Gets the stacks of running threads by the least intrusive means that works. */
#pragma once

#include "target/capture.h"

struct running_thread {
    int tid;
    remote_addr stack_end;
    bool settled; /* set by the reader once it has the stack, or the thread has gone */
    void *owner;
};

struct running_reader {
    /** Reads, and settles, those of the threads that have blocked by now. */
    void (*read_blocked)(void *context);
    /** Settles @thread if @capture unwinds. */
    void (*unwind)(void *context, struct running_thread *thread, const struct capture *capture);
    void *context;
};

/** Returns when all of @threads (struct running_thread) are settled, or after @wait_ns. Where perf
 * is refused, that is stretched by the time that the stops need. */
void running_threads_read(struct target *target, GArray *threads,
                          const struct running_reader *reader, int64_t wait_ns);

/* The work that a pool is to be sized for: what was measured, under the figures that were given. */
#pragma once

#include "model/sizing.h"

/** Loads are in threads: a time for each task, by the tasks that arrive a second. */
struct workload {
    double computing; /* NAN without a rate */
    double waiting;
    double runnable;
    double caps[CAPS];  /* the threads that each resource allows; NAN where it sets no limit */
    double other_cores; /* that the rest of the process uses */
    bool
        counts_tasks; /* otherwise the loads were seen directly, and times for a task are unknown */
    bool is_batch;    /* a backlog drains, and nothing arrives */
    bool short_of_cpu;    /* whatever the cores suggest */
    bool has_own_callers; /* whoever submits may be made to run the task */
};

/** Why @pool cannot be sized, or nullptr. */
const char *workload_refusal(struct arena *arena, const struct diagnosis *diagnosis,
                             const struct pool *pool, const struct figures *given);

/** Completes the figures and task times of @sizing. @diagnosis is nullptr where it has no pool. */
struct workload workload_of(struct sizing *sizing, const struct diagnosis *diagnosis);

/* The little that is kept of every sample: enough for trend lines and the timeline. */
#pragma once

#include "model/diagnosis.h"

struct pool_trace {
    uint64_t key;
    float queued; /* NAN if unknown, as the next is */
    float completed_per_s;
    unsigned busy;
    bool dormant;           /* its workers are all in waits that are meant to last */
    enum activity activity; /* of most of its busy workers, or idle */
};

struct trace {
    GArray *pools;      /* struct pool_trace, by key */
    GArray *thread_ids; /* uint64_t, ascending; shared with the sample before where equal */
    uint8_t *activities;
    size_t bytes;
};

struct pool_trace trace_of_pool(const struct pool *pool);

/** @before is the trace of the sample before, or nullptr. */
void trace_init(struct trace *trace, const struct diagnosis *diagnosis, const struct trace *before);
void trace_clear(struct trace *trace);

/** nullptr if there was no such pool. */
const struct pool_trace *trace_pool(const struct trace *trace, uint64_t key);
/** ACTIVITIES if there was no such thread, or it is a virtual one past the limit. */
enum activity trace_thread(const struct trace *trace, uint64_t id);

/* An executor's queues: how much waits in them, and which tasks. */
#pragma once

#include "base/tally.h"
#include "runtime/hotspot/concurrent/survey.h"

/** The sums over an executor's queues. Each can be UNKNOWN. */
struct backlog {
    int64_t queued;
    int64_t deferred;
    int64_t capacity;
    const char *type;
    bool own_rules; /* a queue may refuse a task while it has room */
    bool too_long;  /* to count with the effort allowed */
    struct tally *types;
};

/** Returns whether to go on. */
typedef bool (*task_visitor)(void *context, oop task, bool deferred);

/** How many tasks to step over at most. It falls with each attempt that a collection cut short. */
uint64_t queues_effort(unsigned attempt);

/** Adds a queue, or an array of them. A count that takes more than @effort tasks is UNKNOWN. */
void queues_measure(const struct survey *survey, oop queues, uint64_t effort,
                    struct backlog *backlog);

/** Visits up to @limit tasks of each queue from its head. Returns whether that was all of them. */
bool queues_visit(const struct survey *survey, oop queues, uint64_t limit, task_visitor visit,
                  void *context);

/** The queue with the tasks: @queue, or the one that it wraps; 0 if that is unknown. */
oop queue_storage(const struct survey *survey, oop queue);

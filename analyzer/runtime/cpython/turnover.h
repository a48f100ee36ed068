/* Counts the tasks that leave a queue, by knowing again those that are still in it. */
#pragma once

#include "runtime/cpython/objects.h"

struct turnover *turnover_new(void);
void turnover_free(struct turnover *turnover);

/** Forgets the queues that the last sample did not have. */
void turnover_next_sample(struct turnover *turnover);

/**
 * How many tasks have left @queue since its count began. @tasks (remote_addr) are its first ones.
 * UNKNOWN if none of the last sample's is left, and the count then begins anew.
 */
int64_t turnover_count(struct turnover *turnover, struct objects *objects, remote_addr queue,
                       const GArray *tasks);

/** How many of the marks of @before have left the head of @now; UNKNOWN if none is left. */
int64_t turnover_gone(const GArray *before, const GArray *now);

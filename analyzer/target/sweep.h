/* Shares the reading of a target's threads between two of ours. */
#pragma once

#include "target/target.h"

/** Reads @count threads, from position @first on. */
typedef void sweep_step(void *context, size_t first, size_t count);

/**
 * Calls @step once for each run of @batch out of @count threads, and returns when all are done.
 * For a large live target two calls run at a time: the kernel's part of reading a thread takes
 * most of the time, and can overlap.
 */
void sweep_threads(struct target *target, size_t count, size_t batch, sweep_step *step,
                   void *context);

/* Adds executors, waits and thread-locals to a sample whose threads have been read. */
#pragma once

#include "runtime/hotspot/reading.h"

/** What lasts from one sample to the next. The arguments must outlive it. */
struct concurrent *concurrent_new(const struct catalog *catalog, struct heap *heap);
void concurrent_free(struct concurrent *concurrent);

/**
 * @began_ns is the target's monotonic clock from before the sample's first read. Returns false,
 * having added nothing, if the heap could not be read.
 */
bool concurrent_read(struct concurrent *concurrent, struct reading *reading, int64_t began_ns);

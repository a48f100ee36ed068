/* What analysis remembers from sample to sample. */
#pragma once

#include <glib.h>
#include <stdint.h>

/** Records by key, each of which is dropped when it has gone unused for a few samples. */
struct memo *memo_new(size_t record_size, GDestroyNotify clear);
void memo_free(struct memo *memo);

/** The record of @key, or nullptr. This does not count as a use. */
void *memo_find(struct memo *memo, uint64_t key);

/** The record of @key, zeroed if new. @fresh, if given, says that the last sample did not use it.
 */
void *memo_use(struct memo *memo, uint64_t key, bool *fresh);

void memo_end_sample(struct memo *memo);

/**
 * Appends @point, whose first member is its time in ns, and drops those that are no longer needed
 * to look back @horizon_ns.
 */
void series_append(GArray *series, const void *point, int64_t horizon_ns);

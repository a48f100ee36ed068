/* Words that more than one view uses. */
#pragma once

#include "model/verdict.h"

/** "CRITICAL: pool order-worker is starved (pid 4121, OpenJDK 17.0.15)" */
void phrase_verdict(GString *out, const struct verdict *verdict);
/** "pid 4121, OpenJDK 17.0.15" */
void phrase_source(GString *out, const struct diagnosis *diagnosis);
/** "Checked 25 rules on 23 threads, in 5 samples over 1 s." */
void phrase_coverage(GString *out, const struct diagnosis *diagnosis);
/** "14:03:07", in UTC, or "sample 3" where there is no time. */
void phrase_moment(GString *out, struct moment moment);
/** "FutureTask.get, called from OrderService.summary (OrderService.java:31)" */
void phrase_place(GString *out, const struct member *member);
/** "4 wait in FutureTask.get, called from ...": a line (char *) for each of the @most common. */
GPtrArray *phrase_places(struct arena *arena, const GPtrArray *members, unsigned most);

enum pool_column {
    COLUMN_POOL,
    COLUMN_KIND,
    COLUMN_BUSY,
    COLUMN_SIZE,
    COLUMN_QUEUED,
    COLUMN_RATE,
    COLUMN_MOSTLY_IN,
    POOL_COLUMNS,
};

extern const char *const pool_column_titles[POOL_COLUMNS];
void phrase_pool_cell(GString *out, const struct pool *pool, enum pool_column column);

/** "order-worker-1", "4 of order-worker" or "main and timer". */
void phrase_who(GString *out, const GPtrArray *members);
/** "1 thread", "4 threads" */
void phrase_count(GString *out, unsigned count, const char *noun);

/* Words that more than one view uses. */
#pragma once

#include "model/verdict.h"

/** "CRITICAL: pool order-worker is starved (pid 4121, OpenJDK 17.0.15)" */
void phrase_verdict(GString *out, const struct verdict *verdict);
/** "pid 4121, OpenJDK 17.0.15" */
void phrase_source(GString *out, const struct diagnosis *diagnosis);
/** "Checked 25 rules on 23 threads, in 5 samples over 1 s." */
void phrase_coverage(GString *out, const struct diagnosis *diagnosis);
/** "14:03:07", in UTC but for a dump, which keeps its own clock; "sample 3" without a time. */
void phrase_moment(GString *out, const struct diagnosis *diagnosis, struct moment moment);

/** The same, with " UTC" where that holds. */
void phrase_zoned_moment(GString *out, const struct diagnosis *diagnosis, struct moment moment);

/** "14:03:07 to 14:04:10 UTC" */
void phrase_span(GString *out, const struct episode *episode);

/** "2027-01-05 14:03:07 UTC". The sample must have a time. */
void phrase_date(GString *out, const struct diagnosis *diagnosis);
/** What to do at once; nullptr if the rule does not say, or it is too late for that. */
const char *phrase_now(const struct episode *episode);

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

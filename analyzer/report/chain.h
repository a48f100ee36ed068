/* The wait chain of a finding, from its victims to its cause, as a tree. */
#pragma once

#include "model/diagnosis.h"

/** Like threads in like waits. What they wait for are the deeper links that follow. */
struct chain_link {
    unsigned depth;
    GPtrArray *members;      /* empty for a queue */
    const struct pool *pool; /* theirs, or the queue's; or nullptr */
    const char *via;         /* how the link above depends on it: "held by"; or nullptr */
    const char *who;         /* "4 of order-worker", "main", "the queue of order-worker" */
    const char *what;        /* "wait for a lock (Account)", "runs" */
    const char *where;       /* "FutureTask.get, called from A.b (A.java:31)"; or nullptr */
    int closes;              /* the earlier link that this one repeats, or -1 */
    bool is_cycle;           /* that link leads to this one */
    bool is_cause;
};

/** Gives struct chain_link in reading order; none if there is no chain. @arena owns it all. */
GArray *chain_of(struct arena *arena, const struct diagnosis *diagnosis,
                 const struct finding *finding);

/** Appends @link as a sentence, without its depth. */
void chain_link_append(GString *out, const struct chain_link *link);

/** All of a finding's evidence, its chain included, as lines (char *) that @arena owns. */
GPtrArray *chain_evidence(struct arena *arena, const struct diagnosis *diagnosis,
                          const struct finding *finding);

/* What the files of this folder share while they read one sample's pools, waits and locals. */
#pragma once

#include "runtime/hotspot/reading.h"

struct pool {
    struct executor *executor;
    const struct executor_entry *entry;
    GArray *workers; /* thread indices */
    oop object;      /* see pool_object() */
    unsigned epoch;
};

struct survey {
    struct reading *reading;
    struct heap *heap;
    struct lore *lore;
    int64_t now_ns;        /* the target's System.nanoTime(), from before any read; or -1 */
    GPtrArray *pools;      /* by executor->index */
    GHashTable *by_object; /* those pools; see executors_find() */
    unsigned by_object_epoch;
    bool waits_cut;     /* there was no room or time for some */
    GHashTable *shapes; /* by stack */
};

static inline struct pool *survey_pool(const struct survey *survey, const struct thread *thread)
{
    const struct executor *executor = thread->executor;
    return executor && executor->index < survey->pools->len ? survey->pools->pdata[executor->index]
                                                            : NULL;
}

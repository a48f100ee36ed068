/* What the files of this folder share while they read one sample's pools, waits and locals. */
#pragma once

#include "runtime/hotspot/reading.h"

struct pool {
    struct executor *executor;
    const struct executor_entry *entry;
    GArray *workers; /* thread indices */
    oop object;      /* see pool_object() */
    unsigned epoch;
    const struct thread *queue_owner; /* while pool_visit_tasks() is in a worker's own queue */
};

struct worker {
    const struct worker_entry *entry; /* nullptr if the thread is no worker */
    oop object;
    oop pool;
};

/** What several stages ask of one platform thread. Each object holds for its epoch. */
struct recall {
    struct worker worker;
    oop task;
    unsigned worker_epoch;
    unsigned task_epoch;
    bool woken; /* the future that its stack waits for is done */
};

struct survey {
    struct reading *reading;
    struct heap *heap;
    struct lore *lore;
    int64_t now_ns;        /* the target's System.nanoTime(), from before any read; or -1 */
    GPtrArray *pools;      /* by executor->index */
    GHashTable *by_object; /* those pools; see executors_find() */
    unsigned by_object_epoch;
    bool forks_from_outside; /* see struct shape; of any thread */
    uint64_t *found_at; /* how far back in a long queue an earlier sample found its tasks; or 0 */
    bool waits_cut;     /* there was no room or time for some */
    struct recall *recalls; /* by thread->index */
};

/** nullptr for a virtual thread, of which there are too many. */
static inline struct recall *survey_recall(const struct survey *survey, const struct thread *thread)
{
    return thread->index < survey->reading->platform_count ? &survey->recalls[thread->index]
                                                           : nullptr;
}

/** An address that is about to be read on behalf of @thread; or 0. */
typedef remote_addr (*thread_locator)(const struct survey *survey, struct java_thread *thread);

/** Call it for each @index of a loop over the threads. It loads ahead for platform threads. */
void survey_prefetch(const struct survey *survey, unsigned index, thread_locator locate);

static inline struct pool *survey_pool(const struct survey *survey, const struct thread *thread)
{
    const struct executor *executor = thread->executor;
    return executor && executor->index < survey->pools->len ? survey->pools->pdata[executor->index]
                                                            : nullptr;
}

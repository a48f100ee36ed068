/* Executors, and who waits for what. The steps are in their order. */
#pragma once

#include "runtime/cpython/paths.h"
#include "runtime/cpython/reading.h"

struct python_pool {
    struct executor *executor;
    const struct executor_entry *entry;
    remote_addr object; /* 0 once it has been collected */
    remote_addr queue;
    GPtrArray *workers; /* struct python_thread */
    unsigned lost;      /* workers that a fork left behind */
    bool forked_by_worker;
};

struct relations {
    struct python_reading *reading;
    struct objects *objects;
    GPtrArray *pools;
    GHashTable *pool_by_key;
    GHashTable *waits;   /* by the address of what is awaited */
    GHashTable *awaited; /* by the address of a future: the list of waits that include it */
    GHashTable *missing; /* by wait: how many of its futures have no known producer */
};

/** Gives each blocked thread its wait. Those for futures have no edges yet. */
void python_find_waits(struct relations *relations);

/** Finds the executors of the workers, and those whose workers a fork left behind. */
void python_find_executors(struct relations *relations);
void python_pool_free(void *pointer);

/** Reads each pool's running and queued tasks, and links the waits for their futures to them. */
void python_read_tasks(struct relations *relations);

/** The lock that @thread is blocked on, or 0. */
remote_addr python_awaited_lock(struct objects *objects, const struct python_thread *thread);

/** Links the wait for each of @locks (remote_addr) to the thread that holds it. */
void python_find_holders(struct relations *relations, const GArray *locks);

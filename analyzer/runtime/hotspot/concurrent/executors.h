/* The executors that threads work for: their settings, counts and queues. */
#pragma once

#include "runtime/hotspot/concurrent/queues.h"

/** Returns whether the heap could be read. */
bool executors_read(struct survey *survey);
void pool_free(struct pool *pool);

/* The rest must be called inside a unit of the heap. */

/** Adds and reads an executor without workers. nullptr if it is none, or if the unit has failed. */
struct pool *executors_add(struct survey *survey, oop object, const char *name);

/** The known pool that @object is; or nullptr. */
struct pool *executors_find(struct survey *survey, oop object);

/** The executor's address in this epoch; 0 if no worker leads to it any more. */
oop pool_object(const struct survey *survey, struct pool *pool);

/** As queues_visit(), of the pool's queues and its workers'. */
bool pool_visit_tasks(const struct survey *survey, struct pool *pool, uint64_t limit,
                      task_visitor visit, void *context);

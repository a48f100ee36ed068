/* Tells whether a worker stayed between tasks while something of its own was being read. */
#pragma once

#include "runtime/hotspot/concurrent/survey.h"
#include "target/tasks.h"

struct bracket {
    struct java_thread *thread;
    bool off_task; /* the result */

    /* Private. */
    oop worker; /* if it counts its tasks */
    int64_t completed;
    struct task_progress progress;
};

/** Equal numbers mean that the thread has finished no task between them; 0 if that is unknown. */
uint64_t bracket_mark(const struct survey *survey, const struct thread *thread);

/** Call both within one unit. They drop the heap's cache, so that all between them is read anew. */
void brackets_open(const struct survey *survey, struct bracket *brackets, unsigned count);
void brackets_close(const struct survey *survey, struct bracket *brackets, unsigned count);

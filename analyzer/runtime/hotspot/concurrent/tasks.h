/* Tasks, and the wrappers around them. */
#pragma once

#include "runtime/hotspot/concurrent/survey.h"

enum {
    MAX_WRAPPERS = 10,
};

/** Whether @klass is a task that others can wait for. */
static inline bool class_is_future_task(const struct klass *klass)
{
    return klass->traits & (TRAIT(IS_FUTURE_TASK) | TRAIT(IS_FORK_JOIN_TASK));
}

/** The type of what @task does, inside its wrappers; nullptr if it is no object. */
const char *task_type(const struct survey *survey, oop task);

/** The Runnable that a Thread object was given; or 0. */
oop thread_runnable(const struct reading *reading, oop thread);

/** The task that a worker runs, as it was queued; 0 if its frames do not show one. */
oop task_running(const struct survey *survey, const struct java_thread *worker);

/** For survey_prefetch(), ahead of task_running(). */
remote_addr task_location(const struct survey *survey, struct java_thread *thread);

/* The catalogue's view of this JVM's classes and stacks, worked out once for each. */
#pragma once

#include "runtime/hotspot/concurrent/survey.h"

/** What the declared type of a task's field lets it do with the object there. */
enum declared {
    DECLARED_OTHER,
    DECLARED_RUNNABLE,
    DECLARED_FUTURE,
};

/** The entries are inherited from superclasses. Each may be nullptr. */
struct roles {
    const struct executor_entry *executor;
    const struct queue_entry *queue;
    const struct policy_entry *policy;
    const struct resource_entry *resource;
    const struct thread_local_table_entry *table; /* of a thread */
    const struct thread_local_table_entry *keyed_table;
    guint table_package; /* tells shaded copies of those two apart */
    bool is_worker;
    bool is_wrapper;
    bool is_task;
    bool is_library;
    bool is_shared; /* part of the process, not of a task or a value that refers to it */
    bool own_offer; /* a queue that decides for itself which tasks to take */

    /* Private. */
    const char *loop;
    const struct worker_entry *loop_worker;
    uint8_t declared[]; /* of a task: enum declared, in the order of klass_references() */
};

/** What a stack says of its thread. Each frame is the innermost of its kind, or nullptr. */
struct shape {
    struct tag_set tags;     /* of all its frames */
    struct tag_set waits;    /* of those above the application's innermost frame */
    const struct frame *own; /* the application's */
    const struct frame *loop;
    const struct frame *rejecting;
    const struct frame *future;
    const struct frame *join;
    const struct frame *put;
    const struct frame *resource;
    bool awaits_condition;
    bool forks_from_outside; /* it runs a fork-join task, but is no fork-join worker */
    bool runs_futures;       /* see frame_runs_future() */
};

struct lore *lore_new(const struct catalog *catalog, const struct vm *vm, struct classes *classes);
void lore_free(struct lore *lore);

struct roles *lore_describe(struct lore *lore, struct klass *klass);

static inline const struct roles *class_roles(const struct survey *survey, struct klass *klass)
{
    return klass->roles ?: lore_describe(survey->lore, klass);
}

/** Never nullptr: what is no object has no roles. */
const struct roles *object_roles(const struct survey *survey, oop object);

/** Whether it has a keyed_table, without the cost of working out its other roles. */
bool class_is_table_key(const struct survey *survey, const struct klass *klass);

/** How to read @object as a worker in @loop, or in any loop if that is nullptr. nullptr if it is
 * none. */
const struct worker_entry *lore_worker(const struct survey *survey, oop object,
                                       const struct frame *loop);

const struct shape *thread_shape(const struct survey *survey, const struct thread *thread);

/** Whether the thread is between tasks, by its stack. */
bool shape_is_idle(const struct shape *shape);

/** Whether a thread of no known executor takes from a queue, as a hand-made worker does. */
bool shape_awaits_work(const struct shape *shape);

/** Whether the frame runs a fork-join task or a stage, which keep no record of their thread. */
bool frame_runs_future(const struct survey *survey, const struct frame *frame);

/* What the files of the CPython reader share. */
#pragma once

#include <pthread.h>

#include "base/limits.h"
#include "model/catalog.h"
#include "runtime/cpython/containers.h"
#include "runtime/cpython/frames.h"
#include "target/capture.h"
#include "target/tasks.h"

enum {
    USUAL_DEPTH = 32,
};

/** The outermost of the calls that the catalogue knows says what the inner ones are for. */
struct blocking_call {
    const struct wait_entry *entry;
    const struct python_frame *frame;
    remote_addr object;
    const struct resource_entry *resource;
    bool timed;
};

/** What has been found in the variables of a thread's frames, which only it can change. */
struct frame_findings {
    remote_addr queue; /* of a worker: where it takes its tasks from; or 0 */
    unsigned loop;     /* the position of the frame that takes them */
    bool task_known;
    remote_addr task;
    const char *task_name;
    bool wait_known;
    struct blocking_call call;
    remote_addr lock;
};

/** What was last read of a kernel thread. It holds for as long as the thread does not run. */
struct python_thread {
    int tid;
    uint64_t ident; /* as threading.get_ident() */
    GArray *states; /* remote_addr of its PyThreadState in each interpreter, innermost first */
    GArray *frames; /* struct python_frame, innermost first */
    enum stack_end end;
    const struct stack *stack; /* nullptr while frames are newer */
    struct task_progress progress;
    bool at_rest; /* it has not run since progress was read, before the frames were */
    bool running;
    bool gone;
    int64_t call;      /* the system call that it is blocked in, or NO_CALL */
    remote_addr futex; /* what that call waits on, if it is such a call */
    bool timed;
    struct frame_findings found;

    /* Of the sample in hand: */
    struct thread *thread;
    remote_addr object; /* its threading.Thread, or 0 */
};

struct cpython {
    struct target *target;
    const struct catalog *catalog;
    struct names *names;
    struct layout layout;
    remote_addr runtime;
    const char *program;
    const char *version;
    uint64_t salt;

    struct objects *heap;    /* keeps its pages for a whole sample */
    struct objects *glimpse; /* for what changes fast: see glimpse_anew() */
    struct codes *codes;
    GHashTable *threads; /* struct python_thread, by tid */
    GArray *states;      /* remote_addr of each thread state, as last listed */
    struct turnover *turnover;
    GHashTable *local_names;         /* of each threading.local, by its address */
    struct pattern_index *loops;     /* struct executor_entry */
    struct pattern_index *waits;     /* struct wait_entry */
    struct pattern_index *resources; /* struct resource_entry */
    pthread_mutex_t lock; /* while two threads read stacks: guards glimpse, codes, names */
};

/** One sample in the making. */
struct python_reading {
    struct cpython *python;
    const struct plan *plan;
    struct snapshot *snapshot;
    GArray *interpreters; /* remote_addr, the main one last */
    GPtrArray *threads;   /* struct python_thread, by thread->index */
    GHashTable *by_ident;
};

/** A view with no page in it, so that all it shows is from now on. */
static inline struct objects *glimpse_anew(struct cpython *python)
{
    memory_forget(python->glimpse->memory);
    return python->glimpse;
}

static inline struct python_frame *frame_at(const struct python_thread *thread, unsigned index)
{
    return &g_array_index(thread->frames, struct python_frame, index);
}

/** Whether it is blocked, and not merely in the queue for the GIL. */
static inline bool is_blocked(const struct python_thread *thread)
{
    return thread->thread->state != THREAD_RUNNABLE;
}

/** Adds each thread with its stack, its name and its state. */
bool python_read_threads(struct python_reading *reading, GError **error);
void python_thread_free(void *pointer);

/** Marks the thread that holds the GIL of @interpreter, and those that want it. */
void python_read_gil(struct python_reading *reading, remote_addr interpreter);

/** The globals of the module called @name, or 0. */
remote_addr python_module(struct objects *objects, remote_addr interpreter, const char *name);

/** Brings the frames of @threads up to date. */
void python_read_stacks(struct cpython *python, const GPtrArray *threads);

/** Whether @thread has still not run since its frames were read. */
bool python_thread_rests(struct cpython *python, const struct python_thread *thread);

/** The stack address of each frame, or nullptr if they are unknown. The caller frees it. */
GArray *python_stack_addresses(const struct python_thread *thread);

/** Gives each thread the values that it holds in threading.local objects. */
void python_read_locals(struct python_reading *reading);

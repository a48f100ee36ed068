/* What the files of the native reader share. */
#pragma once

#include <pthread.h>

#include "model/catalog.h"
#include "symbols/unwind.h"
#include "target/tasks.h"

/** A system call that a thread is blocked in. */
struct call {
    int64_t number; /* or NO_CALL */
    uint64_t arguments[4];
};

/** What was last read of a thread. It holds for as long as the thread does not run. */
struct task {
    int tid;
    unsigned samples; /* that have seen it */
    const char *name;
    char *new_name;            /* read, and not yet interned */
    const struct stack *stack; /* nullptr until it is read */
    GArray *frame_addresses;   /* under plan.native */
    struct task_progress progress;
    struct call call;
    enum thread_state state; /* where the call does not tell */
    bool at_rest;            /* it has not run since progress was read, before the stack was */
    bool was_stopped;        /* the stack comes from a stop, so another would add nothing */
    bool runs;               /* it was on a CPU, or ready to be, and has yielded no stack since */
    bool in_job;             /* as native_waits_in_job() */
    bool gone;
    struct thread *thread; /* in the sample in hand */
};

/** What the catalogue says of one frame. */
struct frame_role {
    const struct frame_entry *wait;
    bool library;
    bool hides_task; /* the application's code may be inlined in it, and no DWARF says so */
    bool boxed_call;
    bool dispatcher;
};

struct native {
    struct target *target;
    const struct catalog *catalog;
    struct names *names;
    struct code_map *code;
    struct pattern_index *frame_entries; /* struct frame_entry */
    GHashTable *frame_roles;             /* struct frame_role, by frame */
    GHashTable *wait_hints;              /* struct wait_hint, by stack */
    GHashTable *tasks;                   /* by tid */
    const char *program;
    const char *denial; /* why no memory can be read, and the way round; or nullptr */
    uint64_t salt;

    /* While two threads read: guards names, code, the target's memory and what follows. */
    pthread_mutex_t lock;
    struct unwinding unwinding;
    GPtrArray *frames;
};

/** One sample in the making. */
struct native_reading {
    struct native *native;
    const struct plan *plan;
    struct snapshot *snapshot;
    GPtrArray *tasks; /* struct task, oldest first */
};

/** Lists the threads, and brings the name and stack of each up to date. */
void native_read_tasks(struct native_reading *reading);
void native_task_free(void *pointer);

/** Whether @task has still not run since its stack was read. */
bool native_task_rests(const struct native *native, const struct task *task);

/** Unwinds @capture, and gives @task that stack. */
void native_unwind(const struct native_reading *reading, const struct capture *capture,
                   struct task *task);

/** The frames (struct frame) at @site, the innermost inlined one first. */
const GPtrArray *native_frames_at(const struct native_reading *reading, struct site *site);
const struct frame_role *native_role_of(const struct native *native, const struct frame *frame);

/** Whether the code of the stack just unwound shows that @call holds up a task. */
bool native_waits_in_job(const struct native_reading *reading, const struct call *call);

/** Whether @stack, of a thread that a boxed closure starts, is inside a second one. */
bool native_is_in_boxed_job(const struct native *native, const struct stack *stack);

/** Gives each thread its state, and what it waits for. */
void native_read_waits(struct native_reading *reading);

/** Gives each thread the values that it holds under pthread keys. */
void native_read_keys(struct native_reading *reading);

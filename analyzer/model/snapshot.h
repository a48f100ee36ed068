/* One sample of a process: observations only, and immutable once a reader has returned it. */
#pragma once

#include "base/each.h"
#include "model/names.h"

/** A count or a time that could not be read. Real ones are never negative. */
constexpr int64_t UNKNOWN = -1;
constexpr int64_t UNLIMITED = INT64_MAX;

enum tristate {
    TRI_UNKNOWN,
    TRI_NO,
    TRI_YES,
};

static inline enum tristate tristate_of(bool value)
{
    return value ? TRI_YES : TRI_NO;
}

enum source_kind {
    SOURCE_LIVE,
    SOURCE_CORE,
    SOURCE_DUMP,
    SOURCE_RECORDING,
};

/** What a reader should look at besides names, states and stacks. */
struct plan {
    bool diagnose;  /* waits, queued tasks and thread-locals */
    bool once;      /* no sample will follow, so CPU times are of no use */
    bool native;    /* frame addresses, so that native frames can be merged in */
    bool stop;      /* ptrace may take any thread's registers */
    bool scan_heap; /* pools without workers, and failed tasks */
    bool frugal;    /* samples are far apart, so what is cached for one is given back after it */
    int64_t running_wait_ns; /* how long running threads get to yield a stack */
};

enum thread_state {
    THREAD_UNKNOWN,
    THREAD_RUNNABLE,
    THREAD_BLOCKED,
    THREAD_WAITING,
    THREAD_TIMED_WAITING,
};

enum growth {
    GROWTH_UNKNOWN,
    GROWTH_QUEUE_FIRST,
    GROWTH_THREADS_FIRST,
    GROWTH_FIXED,
};

enum policy {
    POLICY_UNKNOWN,
    POLICY_ABORT,
    POLICY_DISCARD,
    POLICY_CALLER_RUNS,
};

enum role {
    ROLE_NONE,
    ROLE_REQUEST,
    ROLE_EVENT_LOOP,
};

/* The words for those enums, by value. Each list ends with nullptr. */
extern const char *const source_kind_names[];
extern const char *const growth_names[];
extern const char *const policy_names[];
extern const char *const role_names[];

struct executor {
    unsigned index;
    const char *kind;
    const char *type;
    const char *name;        /* its own, or the field that holds it; nullptr if unknown */
    const char *queue_type;  /* nullptr if unknown */
    const char *policy_type; /* nullptr if unknown */
    enum growth growth;
    enum policy policy;
    enum role role;
    enum tristate shut_down;
    enum tristate core_times_out;
    bool carries_virtual; /* it schedules virtual threads */
    bool workers_gone;    /* it counts workers that do not exist, as after a fork */
    /*
     * It keeps no count, so completed is the tasks seen to leave its queue. That is known only
     * while a backlog outlasts the time between samples, and starts anew after each gap.
     */
    bool counted_by_queue;
    int64_t core;
    int64_t max;
    int64_t keep_alive_ns;
    int64_t completed;
    int64_t rejected;
    int64_t queued;         /* tasks that could run now */
    int64_t deferred;       /* tasks that are not yet due */
    int64_t queue_capacity; /* 0 for a hand-off */
    GArray *queued_types;   /* struct tally_entry of type names, for the head of the queue */
};

enum wait_kind {
    WAIT_LOCK,
    WAIT_CLASS_INIT,
    WAIT_JOIN,
    WAIT_FUTURE,
    WAIT_SIGNAL, /* a latch, barrier, condition or Object.wait */
    WAIT_QUEUE_SPACE,
    WAIT_SEMAPHORE,
    WAIT_RESOURCE,
    WAIT_SOCKET,
    WAIT_PIPE,
    WAIT_DISK,
};

/** Someone who could end a wait. Exactly one of the first three pointers is set. */
struct wait_edge {
    const struct thread *thread;
    const struct executor *executor; /* a task in its queue */
    const struct wait *wait;
    const char *task; /* with executor: that task's type, or nullptr */
    bool certain;     /* the target's own state says so; otherwise a pattern */
    /* With executor: the only worker that takes from that queue; or nullptr. */
    const struct thread *worker;
};

/** Something that threads wait for. Without edges, whoever could end the wait is unknown. */
struct wait {
    unsigned index;
    enum wait_kind kind;
    const char *type;
    const char *name; /* a pool's own name, a peer's address, "stdout"; or nullptr */
    GArray *edges;    /* struct wait_edge */
    bool needs_all;   /* otherwise any one edge suffices */
    bool has_timeout; /* a timer will end the wait */
    bool owner_died;
    bool unread_by_own_process; /* a socket whose other end is ours, with the request unread */
    int64_t size;               /* resources: the most there can be */
    int64_t free;
    int64_t leased;
    int64_t leased_and_held; /* leased ones that a thread or a queued task refers to */
};

/** One thread's values of one key and type. Never the values themselves. */
struct local_values {
    const char *field; /* nullptr if the key's declaration was not found */
    const char *type;
    unsigned count;
    bool key_collected;
    bool inheritable;
    bool empty;
    bool size_cut; /* bytes is a lower bound */
    int64_t bytes;
    uint32_t fingerprint; /* salted; equal contents give equal numbers within one run */
};

/** Why a virtual thread that waits keeps its carrier. */
enum pin {
    PIN_NONE,
    PIN_MONITOR,
    PIN_NATIVE_FRAME,
    PIN_CLASS_INIT,
};

/** A thread's standing with a lock that all the threads of an interpreter need in order to run. */
enum global_lock {
    GLOBAL_LOCK_NONE,
    GLOBAL_LOCK_HELD,
    GLOBAL_LOCK_WANTED,
};

struct thread {
    unsigned index;
    uint64_t id; /* stable across samples */
    int tid;     /* the kernel's, as this process sees it; 0 if unknown */
    const char *name;
    enum thread_state state;
    bool daemon;
    bool unnamed;   /* its name is missing or inherited, and says nothing of its pool */
    bool internal;  /* the runtime's own: a collector or a compiler */
    bool in_kernel; /* it may be blocked in a system call, which /proc can name */
    enum global_lock global_lock;
    const struct stack *stack;
    GArray
        *frame_addresses; /* uint64_t stack address of each frame, under plan.native; or nullptr */

    bool is_virtual;
    enum pin pin;
    const struct frame *pin_frame; /* the one to change; or nullptr */
    const char *group;             /* a virtual thread's executor or scope; or nullptr */
    const struct thread *carrier;  /* of a mounted virtual thread */

    const struct executor *executor;    /* that it works for */
    const struct executor *rejected_by; /* whose rejected task it is handling */
    enum tristate busy;                 /* as its executor records it */
    int64_t completed;
    const char *task; /* type of the task it runs, or nullptr */

    const struct wait *wait;
    bool wait_timed;
    bool still; /* it did not run while the sample was read */
    int64_t cpu_ns;
    int64_t run_queue_ns;

    GArray *locals;       /* struct local_values; nullptr if not read */
    bool locals_off_task; /* it ran no task while they were read */
};

struct listener {
    const char *address;
    int64_t backlog;
    int64_t unread;           /* accepted connections with a request that nobody has read */
    int64_t unread_own;       /* those of them that the process made itself */
    uint64_t unread_identity; /* changes when the oldest of them does */
};

/** An exception that lies in a future. Never its message. */
struct failed_task {
    const char *task;
    const char *exception;
    const struct stack *thrown_at; /* nullptr if unknown */
    bool periodic;
    unsigned count;
};

/** What the process may use. Each figure can be UNKNOWN, and each limit UNLIMITED. */
struct capacity {
    int64_t affinity_cores;
    int64_t quota_millicores;
    int64_t throttled_ns;
    int64_t free_memory_bytes;
    int64_t free_descriptors;
    int64_t free_pids;
};

struct snapshot {
    int64_t time_ns;      /* on any steady clock; UNKNOWN for a dump without a date */
    int64_t wall_time_ns; /* since 1970, or UNKNOWN */
    int pid;              /* 0 if unknown */
    const char *program;  /* executable or main class, without arguments; or nullptr */
    const char *runtime;  /* "hotspot", "openj9", "native" or "cpython" */
    const char *product;  /* as in "OpenJDK"; or nullptr */
    const char *version;  /* or nullptr */
    const char *halted;   /* "stopped" or "frozen"; nullptr if it runs */
    const char *fatal_signal;
    const struct thread *fatal_thread;

    /* Why a part is missing, as in "a text dump shows no queues"; nullptr where it was read. */
    const char *executors_unread;
    const char *waits_unread;
    const char *locals_unread;
    /* Why so much that this kind of source could show is missing that the verdict cannot be OK. */
    const char *incomplete;
    GPtrArray *notes; /* interned sentences for the user, such as a file that is missing */

    struct capacity capacity;
    int64_t gc_ns;
    int64_t gc_count;
    GPtrArray *threads;
    GPtrArray *executors;
    GPtrArray *waits;
    GArray *listeners;    /* nullptr if not read */
    GArray *failed_tasks; /* nullptr without a heap scan */

    /* Private: the memory of the threads. */
    GPtrArray *blocks;
    struct thread *spare;
    size_t spare_count;
};

struct snapshot *snapshot_new(void);
void snapshot_free(struct snapshot *snapshot);
typedef struct snapshot Snapshot;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Snapshot, snapshot_free)

/* The snapshot owns what these return. Figures start as UNKNOWN. */
struct thread *snapshot_add_thread(struct snapshot *snapshot);
struct executor *snapshot_add_executor(struct snapshot *snapshot);
struct wait *snapshot_add_wait(struct snapshot *snapshot, enum wait_kind kind, const char *type);

/** Adds @edge unless the wait has one to the same place. */
void wait_add_edge(struct wait *wait, struct wait_edge edge);

/** Drops the executors and waits, and every thread's links to them, for a second attempt. */
void snapshot_clear_relations(struct snapshot *snapshot);

const char *thread_state_name(enum thread_state state);

/** Its name, or a few words for a thread that has none. */
const char *thread_label(const struct thread *thread);

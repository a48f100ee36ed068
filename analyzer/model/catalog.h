/* What is known about frameworks. docs/catalogue.md describes each field. */
#pragma once

#include "base/limits.h"
#include "model/path.h"
#include "model/pattern.h"
#include "model/snapshot.h"

/** The frame tags that analysis acts on. Catalogues may add others, for rules to count. */
enum tag {
    TAG_IDLE,
    TAG_QUEUE_TAKE,
    TAG_ACCEPTOR,
    TAG_SELECTOR,
    TAG_RESERVED,
    TAG_FUTURE_WAIT,
    TAG_REMOTE_WAIT,
    TAG_CONNECTION_WAIT,
    TAG_LOCK_WAIT,
    TAG_IO,
    TAG_EVENT_LOOP,
    TAG_REQUEST,
    TAG_CALLER_RUNS,
    TAG_REJECTING,
    TAG_EXPECTED_WAIT,
    TAG_NO_FREE_WORKER,
    TAG_TASK_HOOK,
    TAG_EXIT_HOOKS,
    TAG_EXIT_WAIT,
    TAG_FRAGILE_MAP,
    TAG_PLUMBING,
    TAG_SLEEP,
    TAG_CARRYING,
    TAG_PARKED,
    TAG_DISPATCHER,
    TAG_INLINES_TASK,
    TAG_TASK_WAIT,
    TAG_RUNS_TASK,
    TAG_PACING,
    TAG_BOXED_CALL,
    TAG_PERIODIC,
    BUILT_IN_TAGS,
};

struct tag_set {
    uint64_t words[MAX_TAGS / 64];
};

static inline bool tag_set_has(const struct tag_set *set, unsigned tag)
{
    return set->words[tag / 64] >> (tag % 64) & 1;
}

static inline void tag_set_add(struct tag_set *set, unsigned tag)
{
    set->words[tag / 64] |= UINT64_C(1) << (tag % 64);
}

struct frame_entry {
    char *tag_name;
    unsigned tag;
    char **match;
    char **calls;
    enum tristate innermost;
};

enum pool_size {
    SIZE_UNKNOWN,
    SIZE_FIXED,
    SIZE_UNBOUNDED,
};

struct thread_entry {
    char **match;
    char *kind;
    char *name;
    char *cut;
    enum role role;
    enum pool_size size;
    double usual_max;
    enum tristate is_pool;
    enum tristate executor_per_thread;
    enum tristate default_name;
    enum tristate awaits_exit;
};

struct worker_entry {
    char **classes;
    struct path *pool;
    struct path *thread;
    struct path *busy;
    struct path *task;
    struct path *completed;
    struct path *queue;
    struct path *shut_down;
};

struct executor_entry {
    char *kind;
    char **classes;
    char **loop;
    double task_local;
    struct worker_entry worker;
    struct path *core;
    struct path *max;
    struct path *keep_alive_ns;
    struct path *keep_alive_ms;
    struct path *core_times_out;
    struct path *completed;
    struct path *rejected;
    struct path *queue;
    struct path *running; /* tasks that it has given to workers, where those also serve others */
    struct path *queue_capacity;
    struct path *policy;
    struct path *shut_down;
    enum growth growth;
    enum role role;
};

struct queue_entry {
    char **classes;
    struct path *length;
    struct path *capacity;
    struct path *first;
    struct path *next;
    struct path *item;
    char **node;
    struct path *array;
    struct path *start;
    struct path *due_ns;
    struct path *owner;
};

struct policy_entry {
    char **classes;
    enum policy does;
};

struct resource_entry {
    char *kind;
    char **classes;
    char **wait;
    struct path *name;
    struct path *size;
    struct path *items;
    struct path *leased;
    struct path *handle;
};

/** What an item of a queue stands for, in a runtime whose tasks are functions. */
struct task_entry {
    char **classes;
    struct path *runs;
    struct path *future;
    struct path *done;
};

/** A function that blocks, in a runtime whose frames name their variables. Paths start at those. */
struct wait_entry {
    char **match;
    enum wait_kind kind;
    struct path *object;
    struct path *needs_all;
    struct path *timeout;
    struct path *free;
};

enum holds {
    HOLDS_UNKNOWN,
    HOLDS_REQUEST,
    HOLDS_CACHE,
};

extern const char *const holds_names[];

struct thread_local_entry {
    char **field;
    char *name;
    enum holds holds;
};

struct thread_local_table_entry {
    char **thread;
    struct path *values;
    char **key;
    struct path *index;
};

/** How a size is put into effect. A field that is not given matches anything. */
struct setting_entry {
    char **runtime;
    char **kind;
    enum policy policy;
    char *code; /* with {threads}, {queue} or {permits} */
};

/** Later entries win, so that a user's override the built-in ones. */
struct catalog {
    GPtrArray *tags; /* names, by tag number */
    GPtrArray *frames;
    GPtrArray *native_frames; /* for machine code alone, where "read" is a whole name */
    GPtrArray *threads;
    GPtrArray *executors;
    GPtrArray *queues;
    GPtrArray *policies;
    GPtrArray *resources;
    GPtrArray *tasks;
    GPtrArray *waits;
    GPtrArray *thread_locals;
    GPtrArray *thread_local_tables;
    GPtrArray *settings;
    GPtrArray *task_wrappers;    /* patterns */
    GPtrArray *shared_types;     /* patterns */
    GPtrArray *text_types;       /* patterns */
    GHashTable *libraries;       /* package prefixes, each ending with a dot */
    GPtrArray *library_globs;    /* other prefixes, of functions, modules and files */
    GPtrArray *native_libraries; /* globs for the functions and modules of machine code */
};

struct catalog *catalog_new(void);
/** Frees the lists and their entries. What the entries point at is the loader's. */
void catalog_free(struct catalog *catalog);

/** The number of the tag called @name, or -1. */
int catalog_tag(const struct catalog *catalog, const char *name);

/** @prefix is a package such as "org.slf4j.", or a glob for the start of a name: "std::". */
void catalog_add_library(struct catalog *catalog, const char *prefix);

/** Whether a frame is a library's, by its function, its module or its file. */
bool catalog_is_library_frame(const struct catalog *catalog, const struct frame *frame);

/** Whether a function or module of machine code is a library's. */
bool catalog_is_native_library(const struct catalog *catalog, const char *name);

/** Whether a type or function belongs to the runtime or a library, not to the application. */
bool catalog_is_library(const struct catalog *catalog, const char *name);

/** Whether any of @patterns, one of the catalogue's lists, matches @name. */
bool catalog_lists(const GPtrArray *patterns, const char *name);

const struct thread_entry *catalog_thread(const struct catalog *catalog, const char *name);
const struct thread_local_entry *catalog_thread_local(const struct catalog *catalog,
                                                      const char *field);

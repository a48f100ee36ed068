/* What the steps of analysis share. Private to this layer. */
#pragma once

#include "analysis/analysis.h"
#include "analysis/history.h"
#include "analysis/subject.h"

struct analysis {
    const struct catalog *catalog;
    struct classifier *classifier;
    int64_t horizon_ns;
    unsigned samples;
    int64_t source_ns; /* the last sample's time, on its own clock */
    int64_t now_ns;
    int64_t interval_ns; /* since the last sample; 0 if there was none, or it had no time */
    const char *no_time; /* why nothing can be said of change; or nullptr */
    unsigned next_pool_id;
    uint64_t newest_virtual_id;
    struct memo *threads;    /* struct thread_track, by thread id */
    struct memo *pools;      /* struct pool_track, by pool key */
    struct memo *pool_names; /* a pool key, by a hash of the name */
    struct memo *proofs;
    struct memo *listeners;
    struct memo *values;
    struct memo *locals;
    struct memo *local_kinds;
    GArray *process_points;
};

struct thread_track {
    const struct stack *stack;
    const char *function;
    int64_t cpu_ns;
    int64_t run_queue_ns;
    int64_t completed;
    int64_t motionless_since_ns;
    uint64_t pool_key;
};

/** What is averaged over time. */
enum level {
    LEVEL_BUSY,
    LEVEL_CONNECTION_WAITERS,
    LEVEL_LOCK_WAITERS,
    LEVEL_FULL,
    LEVEL_OVERFLOW,
    LEVELS,
};

/** A pool at one sample. The times and the deaths are sums since it was first seen. */
struct pool_point {
    int64_t time_ns;
    int64_t threads;
    int64_t busy;
    int64_t queued;
    int64_t completed;
    int64_t rejected;
    int64_t cpu_ns;
    int64_t run_queue_ns;
    int64_t deaths;
    int64_t connections;
    double level[LEVELS];
    double level_s[LEVELS]; /* each level's integral over time */
    int64_t moves;          /* samples at which it had moved */
    enum tristate moved;
    bool backlogged;
};

struct pool_track {
    GArray *points;
    /* Of the sample in hand: */
    int64_t cpu_ns;
    int64_t run_queue_ns;
    bool cpu_known;
    bool run_queue_known;
    unsigned newcomers;
    unsigned claimed_at;
};

struct value_track {
    int64_t bytes;
    int64_t completed;
    int64_t idle_completed;
    uint32_t idle_fingerprint;
    bool seen_idle;
};

struct local_track {
    unsigned changes;
    unsigned growths;
    int64_t growth_bytes;
    int64_t grew_at_ns;
};

/** What the catalogue says of a key and a type. */
struct local_kind {
    bool known;
    bool application_value;
    bool library_key;
    const struct thread_local_entry *entry;
};

struct listener_track {
    int64_t backlog;
    int64_t unread;
    uint64_t unread_identity;
};

struct process_point {
    int64_t time_ns;
    int64_t gc_ns;
    int64_t gc_count;
    int64_t throttled_ns;
};

/* The steps, in their order. Each has a file of its own. */
void pools_group(struct analysis *analysis, struct diagnosis *diagnosis);
void motion_derive(struct analysis *analysis, struct diagnosis *diagnosis);
void cycles_derive(struct analysis *analysis, struct diagnosis *diagnosis);
void convoys_derive(struct diagnosis *diagnosis);
void pool_facts_derive(struct diagnosis *diagnosis);
void census_derive(struct diagnosis *diagnosis);
void rates_derive(struct analysis *analysis, struct pool *pool, const struct snapshot *snapshot);
void resources_derive(struct analysis *analysis, struct diagnosis *diagnosis);
void locals_derive(struct analysis *analysis, struct diagnosis *diagnosis);
void failures_derive(struct diagnosis *diagnosis);
void thread_facts_derive(struct analysis *analysis, struct diagnosis *diagnosis);
void process_facts_derive(struct analysis *analysis, struct diagnosis *diagnosis);

/** The threads that @executor can have while its queue has room; UNKNOWN or UNLIMITED too. */
int64_t executor_limit(const struct executor *executor);

/** "request", "event-loop", "carrier" or "none". */
const char *member_role(const struct member *member);

enum tristate members_motionless(const GPtrArray *members);

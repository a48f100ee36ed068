/* One sample with all that was derived from it. Immutable once the pipeline has returned it. */
#pragma once

#include "base/arena.h"
#include "model/rule.h"

/** What the catalogue makes of a stack. */
struct traits {
    struct tag_set tags;
    const struct frame *own; /* the application's innermost frame; or nullptr */
    const struct frame
        *call; /* the library call that it is in; nullptr in the application's code */
    const struct frame *lease; /* the frame that waits for a connection; or nullptr */
    const struct frame
        *entry;            /* the outermost of the application or of a pool's loop; or nullptr */
    const char *loop_kind; /* the executor whose worker loop is on the stack; or nullptr */
    unsigned own_depth;    /* the application's frames */
    bool own_future_wait;  /* the application, not a client library, waits on a future */
};

enum activity {
    ACTIVITY_RUNNING,
    ACTIVITY_FUTURE,
    ACTIVITY_LOCK,
    ACTIVITY_CONNECTION,
    ACTIVITY_IO,
    ACTIVITY_WAITING,
    ACTIVITY_IDLE,
    ACTIVITY_SUPPORT, /* an acceptor or selector: in a pool, but not a worker */
    ACTIVITIES,
};

extern const char *const activity_names[];

/** A thread, as analysis sees it. */
struct member {
    const struct thread *thread;
    const struct traits *traits;
    struct pool *pool;            /* or nullptr */
    const struct member *mounted; /* what a carrier carries; or nullptr */
    enum activity activity;
    enum tristate motionless;
    enum tristate spinning;
    bool standing;          /* its wait is meant to last */
    bool calls_own_process; /* it waits for an answer that its own process has to give */
    bool on_cycle;
    bool stuck_for_good;
    float motionless_s;
    float cpu_cores; /* NAN if unknown */
};

/** What a rule judges. */
struct subject {
    enum scope scope;
    uint64_t key; /* the same from sample to sample */
    const char *name;
    struct value *values;
    struct pool *pool;  /* that it is, or belongs to; or nullptr */
    GPtrArray *members; /* the threads that it is about */
    GPtrArray *victims; /* members that are stuck behind it; or nullptr */
    GPtrArray *causes;  /* pools that share the blame though none of those is theirs; or nullptr */
};

enum grouping {
    GROUPED_BY_EXECUTOR,
    GROUPED_BY_NAME,
    GROUPED_BY_ENTRY,
};

struct pool {
    const char *id;
    const char *name;
    enum grouping grouped_by;
    const struct executor *executor;  /* or nullptr */
    const struct thread_entry *entry; /* the catalogue's, for its threads' names; or nullptr */
    GPtrArray *members;
    struct subject *subject; /* whose members are the workers */
    unsigned activities[ACTIVITIES];
    enum severity severity;     /* of its worst finding */
    const struct pool *awaited; /* see FACT_POOL_AWAITED_POOL; or nullptr */
    struct pool_track *track;   /* private to analysis, and only until the next sample */
    bool hidden;                /* the user asked for other pools */
};

struct finding {
    const struct rule *rule;
    uint64_t key; /* the same from sample to sample */
    enum severity severity;
    enum confidence confidence;
    const struct subject *subject; /* the first, if several were merged */
    const char *headline;
    const char *summary;
    GPtrArray *evidence; /* sentences; report/chain.h adds the wait chain */
    const char *now;     /* or nullptr */
    const char *advice;  /* or nullptr */
    GPtrArray *pools;
    GPtrArray *members;
    GPtrArray *victims;
    bool provisional; /* it has not yet held for as long as its rule asks to be sure */
    bool doubtful;    /* it is provisional, and an earlier sample spoke against it */
};

struct not_checked {
    const struct rule *rule;
    const char *reason;
    bool partly; /* the rule was checked on other subjects */
};

/** The oldest warning that more time would settle. */
struct suspicion {
    const char *subject; /* nullptr if there is none */
    int64_t since_ns;
    int64_t user_rule_until_ns; /* when the last running `for` of a user's rule ends; or 0 */
};

struct diagnosis {
    struct arena *arena;
    struct snapshot *snapshot;
    const struct catalog *catalog;
    enum source_kind source;
    unsigned samples;
    unsigned skimmed;   /* of a recording, passed over; counted in samples once it is published */
    int64_t elapsed_ns; /* since the first sample */
    struct member *members; /* by thread index */
    GPtrArray *pools;       /* worst first */
    struct pool **pool_of;  /* by executor index */
    GPtrArray *subjects[SCOPES];
    GPtrArray *findings; /* worst first, and causes before their effects */
    GArray *not_checked;
    unsigned rules_checked;
    uint32_t mark;              /* see pipeline/marks.h; 0 unless it was judged */
    const char *unread[SCOPES]; /* why the source shows no subjects of a scope; or nullptr */
    bool narrowed;              /* the user asked for some pools only */
    const char *no_match;       /* if there is none of those, a sentence that says so */
    struct suspicion suspicion;
};

/** Takes @snapshot. */
struct diagnosis *diagnosis_new(struct snapshot *snapshot, const struct catalog *catalog);
struct diagnosis *diagnosis_ref(struct diagnosis *diagnosis);
void diagnosis_unref(struct diagnosis *diagnosis);
typedef struct diagnosis Diagnosis;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Diagnosis, diagnosis_unref)

static inline struct member *member_of(const struct diagnosis *diagnosis,
                                       const struct thread *thread)
{
    return &diagnosis->members[thread->index];
}

/** Unlike a loop over the threads, it does not bring each of them into the CPU's cache. */
// NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name
#define FOR_EACH_MEMBER(item, diagnosis)                                                           \
    for (struct member *item = (diagnosis)->members;                                               \
         item != (diagnosis)->members + (diagnosis)->snapshot->threads->len; item++)
// NOLINTEND(bugprone-macro-parentheses)

static inline bool member_is_busy(const struct member *member)
{
    return member->activity < ACTIVITY_IDLE;
}

static inline bool member_is_shown(const struct diagnosis *diagnosis, const struct member *member)
{
    return !diagnosis->narrowed || (member->pool && !member->pool->hidden);
}

/** Whether it is a virtual thread that could run, if it had a carrier. */
static inline bool member_awaits_carrier(const struct member *member)
{
    const struct thread *thread = member->thread;
    return thread->is_virtual && !thread->carrier && thread->state == THREAD_RUNNABLE &&
           thread->stack->end == STACK_COMPLETE;
}

static inline bool member_has_tag(const struct member *member, unsigned tag)
{
    return tag_set_has(&member->traits->tags, tag);
}

/** Where it is, in one frame: the application's, else the library call, else nullptr. */
static inline const struct frame *member_frame(const struct member *member)
{
    const struct traits *traits = (member->mounted ?: member)->traits;
    return traits->own ?: traits->call;
}

/** @fact must be of the subject's scope. */
static inline struct value *subject_slot(const struct subject *subject, enum fact fact)
{
    g_assert(fact_scope(fact) == subject->scope);
    return &subject->values[fact - fact_first(fact_scope(fact))];
}

static inline struct value subject_value(const struct subject *subject, enum fact fact)
{
    return *subject_slot(subject, fact);
}

/** NAN if unknown. */
double subject_number(const struct subject *subject, enum fact fact);
/** nullptr if unknown. */
const char *subject_text(const struct subject *subject, enum fact fact);
void subject_append(GString *out, const struct subject *subject, enum fact fact);

const struct subject *diagnosis_process(const struct diagnosis *diagnosis);

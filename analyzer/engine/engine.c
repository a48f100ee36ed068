#include "engine/engine.h"

#include <string.h>

#include "base/text.h"
#include "engine/lookup.h"
#include "engine/match.h"

enum {
    /* Under `confirm`, one sample in this many may speak against a case. */
    SAMPLES_PER_MISS = 5,
    SUBJECT_SLOTS = 4096,
};

/* One case on one subject, since it was last ruled out. */
struct track {
    int64_t since_ns; /* UNKNOWN while its facts have only been unknown */
    unsigned sample;  /* the last that kept it alive */
    unsigned hits;
    unsigned misses;
    bool missed_last;
    bool unbroken; /* no sample has spoken against it */
};

struct engine {
    const struct rulebook *book;
    GHashTable *tracks;
    int64_t previous_ns;
    unsigned tracked_at[SUBJECT_SLOTS]; /* by slot_of(), the last sample that kept a track alive */
};

struct engine *engine_new(const struct rulebook *book)
{
    struct engine *engine = g_new(struct engine, 1);
    *engine = (struct engine){.book = book, .tracks = address_table_new(g_free)};
    return engine;
}

void engine_free(struct engine *engine)
{
    if (!engine)
        return;
    g_hash_table_unref(engine->tracks);
    g_free(engine);
}

static size_t slot_of(const struct subject *subject)
{
    return hash_mix(0, subject->key) % SUBJECT_SLOTS;
}

static bool survives_miss(struct track *track, const struct rule_case *body)
{
    track->misses++;
    track->unbroken = false;
    bool again = track->missed_last;
    track->missed_last = true;
    return body->for_ns == 0 && !again && track->hits > 0 &&
           (track->misses - 1) * SAMPLES_PER_MISS <= track->hits;
}

/* nullptr once the case is ruled out. An unknown sample neither ends a track nor starts its time.
 */
static struct track *follow(struct engine *engine, const struct diagnosis *diagnosis, uint64_t key,
                            const struct rule_case *body, enum tristate holds)
{
    struct track *track = g_hash_table_lookup(engine->tracks, as_key(key));
    if (holds == TRI_NO && !(track && survives_miss(track, body)))
        return nullptr;
    bool fresh = !track;
    if (fresh) {
        track = g_new(struct track, 1);
        *track = (struct track){.since_ns = UNKNOWN, .unbroken = diagnosis->samples == 1};
        g_hash_table_insert(engine->tracks, as_key(key), track);
    }
    track->sample = diagnosis->samples;
    if (holds == TRI_YES) {
        // A fact about change that has just become known covers the time since the last sample.
        if (track->since_ns == UNKNOWN)
            track->since_ns = fresh ? diagnosis->elapsed_ns : engine->previous_ns;
        track->hits++;
        track->missed_last = false;
    }
    return track;
}

static void suspect(struct match *match, const struct rule_case *body, const struct track *track)
{
    struct suspicion *suspicion = &match->suspicion;
    if (body->severity <= SEVERITY_INFO && !match->rule->file)
        return;
    if (match->body && match->standing == STANDING_SETTLED)
        return;
    if (!suspicion->subject || track->since_ns < suspicion->since_ns)
        suspicion->since_ns = track->since_ns;
    suspicion->subject = match->subject->name;
    if (match->rule->file)
        suspicion->user_rule_until_ns = MAX(suspicion->user_rule_until_ns,
                                            track->since_ns + MAX(body->for_ns, body->confirm_ns));
}

static enum standing standing_of(struct engine *engine, const struct diagnosis *diagnosis,
                                 struct match *match, const struct rule_case *body,
                                 enum tristate holds)
{
    if (body->for_ns == 0 && body->confirm_ns == 0)
        return holds == TRI_YES ? STANDING_SETTLED : STANDING_NONE;
    uint64_t key = hash_mix(hash_mix(0, from_key(body)), match->subject->key);
    const struct track *track = follow(engine, diagnosis, key, body, holds);
    if (track)
        engine->tracked_at[slot_of(match->subject)] = diagnosis->samples;
    if (!track || track->since_ns == UNKNOWN)
        return STANDING_NONE;
    int64_t held_ns = diagnosis->elapsed_ns - track->since_ns;
    if (holds == TRI_YES && held_ns >= MAX(body->for_ns, body->confirm_ns))
        return STANDING_SETTLED;
    suspect(match, body, track);
    if (holds != TRI_YES || held_ns < body->for_ns)
        return STANDING_NONE;
    return track->unbroken ? STANDING_PROVISIONAL : STANDING_DOUBTFUL;
}

/* The first case of the best standing wins, but no info hides a warning that has always held. */
static bool replaces(const struct match *match, const struct rule_case *body,
                     enum standing standing)
{
    if (match->standing == STANDING_PROVISIONAL && body->severity == SEVERITY_INFO)
        return match->body->severity == SEVERITY_INFO && standing > match->standing;
    return standing > match->standing;
}

/* Returns why the rule could not be checked, or nullptr. */
static const char *try_cases(struct engine *engine, const struct diagnosis *diagnosis,
                             struct match *match)
{
    const char *unchecked = nullptr;
    FOR_EACH (const struct rule_case, body, match->rule->cases) {
        const char *reason = nullptr;
        enum tristate holds = lookup_holds(diagnosis, match->subject, body->when, &reason);
        enum standing standing = standing_of(engine, diagnosis, match, body, holds);
        if (replaces(match, body, standing)) {
            match->standing = standing;
            match->body = body;
        }
        if (holds == TRI_YES && standing == STANDING_NONE)
            reason = "needs a longer window";
        if (holds != TRI_NO && !unchecked)
            unchecked = reason;
    }
    return match->body ? nullptr : unchecked;
}

static bool is_named(const struct rule *rule, const struct subject *subject)
{
    return !rule->name || text_matches_any(rule->name, subject->name) ||
           (subject->pool && text_matches_any(rule->name, subject->pool->name));
}

/* A subject stays suspect from its first case on, though the cases may take turns. */
static void date_suspicion(struct engine *engine, const struct diagnosis *diagnosis,
                           struct match *match)
{
    uint64_t key = hash_mix(hash_mix(0, from_key(match->rule)), match->subject->key);
    struct track *track = g_hash_table_lookup(engine->tracks, as_key(key));
    if (!track) {
        track = g_new0(struct track, 1);
        track->since_ns = match->suspicion.since_ns;
        g_hash_table_insert(engine->tracks, as_key(key), track);
    }
    track->sample = diagnosis->samples;
    match->suspicion.since_ns = track->since_ns;
}

/* Those that may have a track must be tried even where no case holds, as it may survive a miss. */
static bool *find_tracked(const struct engine *engine, const struct diagnosis *diagnosis,
                          enum scope scope)
{
    bool *tracked = g_new0(bool, diagnosis->subjects[scope]->len + 1);
    FOR_EACH (const struct subject, subject, diagnosis->subjects[scope])
        tracked[subject_at] = diagnosis->samples > 1 &&
                              engine->tracked_at[slot_of(subject)] + 1 == diagnosis->samples;
    return tracked;
}

static void apply_rule(struct engine *engine, struct diagnosis *diagnosis, const struct rule *rule,
                       const bool *tracked, GArray *matches)
{
    const GPtrArray *subjects = diagnosis->subjects[rule->scope];
    g_autofree bool *candidates = g_memdup2(tracked, subjects->len);
    FOR_EACH (const struct rule_case, body, rule->cases)
        lookup_candidates(diagnosis, subjects, body->when, candidates);
    for (guint i = 0; i < subjects->len; i++) {
        const struct subject *subject = subjects->pdata[i];
        if (!candidates[i] || !is_named(rule, subject))
            continue;
        struct match match = {.rule = rule, .subject = subject};
        match.unchecked = try_cases(engine, diagnosis, &match);
        if (match.suspicion.subject)
            date_suspicion(engine, diagnosis, &match);
        if (match.body || match.suspicion.subject || match.unchecked)
            g_array_append_val(matches, match);
    }
}

static gboolean is_stale(gpointer, gpointer value, gpointer diagnosis)
{
    return ((struct track *)value)->sample != ((struct diagnosis *)diagnosis)->samples;
}

static int worst_pool_first(const void *left_slot, const void *right_slot)
{
    const struct pool *left = *(struct pool *const *)left_slot;
    const struct pool *right = *(struct pool *const *)right_slot;
    enum severity left_severity = MAX(left->severity, SEVERITY_INFO);
    enum severity right_severity = MAX(right->severity, SEVERITY_INFO);
    if (left_severity != right_severity)
        return left_severity > right_severity ? -1 : 1;
    static const enum fact measures[] = {FACT_POOL_TAKES_TASKS, FACT_POOL_BUSY, FACT_POOL_THREADS};
    for (size_t i = 0; i < G_N_ELEMENTS(measures); i++) {
        double more = subject_number(left->subject, measures[i]) -
                      subject_number(right->subject, measures[i]);
        if (more != 0)
            return more > 0 ? -1 : 1;
    }
    return strverscmp(left->name, right->name);
}

void engine_judge(struct engine *engine, struct diagnosis *diagnosis)
{
    g_autoptr(GArray) matches = ARRAY_OF(struct match);
    g_autoptr(GPtrArray) tracked = g_ptr_array_new_with_free_func(g_free);
    for (enum scope scope = 0; scope < SCOPES; scope++)
        g_ptr_array_add(tracked, find_tracked(engine, diagnosis, scope));
    FOR_EACH (const struct rule, rule, engine->book->rules)
        apply_rule(engine, diagnosis, rule, tracked->pdata[rule->scope], matches);
    g_hash_table_foreach_remove(engine->tracks, is_stale, diagnosis);
    engine->previous_ns = diagnosis->elapsed_ns;
    findings_make(engine->book, diagnosis, matches);
    g_ptr_array_sort(diagnosis->pools, worst_pool_first);
}

/* Matches to findings: drops what is explained, ignored or hidden, and merges the rest. */
#include <string.h>

#include "base/text.h"
#include "engine/lookup.h"
#include "engine/match.h"

struct maker {
    const struct rulebook *book;
    struct diagnosis *diagnosis;
    GHashTable *reach; /* for a rule and a pool that it found, the best standing; see reach_key() */
    GHashTable *groups; /* by finding key, a GPtrArray of the matches that it is made of */
    GPtrArray *in_order;
};

static void add_pool(GPtrArray *pools, GHashTable *seen, struct pool *pool)
{
    if (pool && (seen ? g_hash_table_add(seen, pool) : !g_ptr_array_find(pools, pool, nullptr)))
        g_ptr_array_add(pools, pool);
}

static void add_pools(GPtrArray *pools, GHashTable *seen, const struct subject *subject)
{
    add_pool(pools, seen, subject->pool);
    if (subject->scope == SCOPE_POOL)
        return;
    FOR_EACH (const struct member, member, subject->members)
        add_pool(pools, seen, member->pool);
    for (guint i = 0; subject->causes && i < subject->causes->len; i++)
        add_pool(pools, seen, subject->causes->pdata[i]);
    for (guint i = 0; subject->victims && i < subject->victims->len; i++)
        add_pool(pools, seen, ((struct member *)subject->victims->pdata[i])->pool);
}

static GPtrArray *pools_of(const struct subject *subject)
{
    // A hash table for each of thousands of one-thread subjects would cost more than the rules.
    g_autoptr(GHashTable) seen = subject->scope == SCOPE_GROUP || subject->scope == SCOPE_RESOURCE
                                     ? address_table_new(nullptr)
                                     : nullptr;
    GPtrArray *pools = g_ptr_array_new();
    add_pools(pools, seen, subject);
    return pools;
}

/* A nullptr pool stands for the whole process. */
static gpointer reach_key(const char *rule_id, const struct pool *pool)
{
    return as_key(hash_mix(hash_mix(0, g_str_hash(rule_id)), from_key(pool)));
}

static void extend_reach(struct maker *maker, const struct match *match, const struct pool *pool)
{
    gpointer key = reach_key(match->rule->id, pool);
    if (match->standing > from_key(g_hash_table_lookup(maker->reach, key)))
        g_hash_table_insert(maker->reach, key, as_key(match->standing));
}

static void note_reach(struct maker *maker, const struct match *match)
{
    if (!match->body || match->body->severity <= SEVERITY_INFO)
        return;
    g_autoptr(GPtrArray) pools = pools_of(match->subject);
    if (match->subject->scope == SCOPE_PROCESS)
        extend_reach(maker, match, nullptr);
    FOR_EACH (const struct pool, pool, pools)
        extend_reach(maker, match, pool);
}

/* The best standing of the `unless` rules that cover @pool. */
static enum standing explanation(const struct maker *maker, const struct rule *rule,
                                 const struct pool *pool)
{
    uint64_t best = STANDING_NONE;
    for (char **id = rule->unless; id && *id; id++)
        best = MAX(best, from_key(g_hash_table_lookup(maker->reach, reach_key(*id, pool))));
    return (enum standing)best;
}

static bool is_explained(const struct maker *maker, const struct match *match,
                         const GPtrArray *pools)
{
    enum standing best = explanation(maker, match->rule, nullptr);
    if (match->subject->pool)
        best = MAX(best, explanation(maker, match->rule, match->subject->pool));
    else
        FOR_EACH (const struct pool, pool, pools)
            best = MAX(best, explanation(maker, match->rule, pool));
    // A weaker explanation may yet fall away, and must not take this finding with it.
    return best >= MAX(match->standing, STANDING_PROVISIONAL);
}

static bool is_unwanted(const struct maker *maker, const struct match *match,
                        const GPtrArray *pools)
{
    const struct subject *subject = match->subject;
    bool all_ignored = pools->len > 0;
    bool shown = !maker->diagnosis->narrowed || subject->scope == SCOPE_PROCESS;
    FOR_EACH (const struct pool, pool, pools) {
        all_ignored &= rulebook_ignores(maker->book, match->rule, pool->name);
        shown |= !pool->hidden;
    }
    return !shown || all_ignored || rulebook_ignores(maker->book, match->rule, subject->name) ||
           (subject->pool && rulebook_ignores(maker->book, match->rule, subject->pool->name));
}

static void note_suspicion(struct suspicion *all, const struct suspicion *one)
{
    int64_t until_ns = MAX(all->user_rule_until_ns, one->user_rule_until_ns);
    if (one->subject && (!all->subject || one->since_ns < all->since_ns))
        *all = *one;
    all->user_rule_until_ns = until_ns;
}

static uint64_t finding_key(const struct diagnosis *diagnosis, const struct match *match)
{
    const struct rule *rule = match->rule;
    uint64_t key = match->subject->key;
    struct value value = {};
    if (rule->merges)
        value = lookup_value(diagnosis, match->subject, rule->merge_by);
    if (value.known)
        key = rule->merge_by.unit == UNIT_TEXT ? g_str_hash(value.text)
                                               : g_double_hash(&value.number);
    return hash_mix(hash_mix(value.known, g_str_hash(rule->id)), key);
}

static int compare_matches(const struct match *left, const struct match *right)
{
    if (left->standing != right->standing)
        return (int)left->standing - (int)right->standing;
    return (int)left->body->severity - (int)right->body->severity;
}

/* Of the matches that merge, only the surest and most severe make the finding. */
static void gather(struct maker *maker, const struct match *match)
{
    GPtrArray *group = list_at(maker->groups, as_key(finding_key(maker->diagnosis, match)));
    int order = group->len ? compare_matches(match, group->pdata[0]) : 0;
    if (group->len == 0)
        g_ptr_array_add(maker->in_order, group);
    if (order > 0)
        g_ptr_array_set_size(group, 0);
    if (order >= 0)
        g_ptr_array_add(group, (gpointer)match);
}

static void add_members(GPtrArray *all, GHashTable *seen, const GPtrArray *members)
{
    if (members && !seen)
        g_ptr_array_extend(all, (GPtrArray *)members, nullptr, nullptr);
    for (guint i = 0; members && seen && i < members->len; i++)
        if (g_hash_table_add(seen, members->pdata[i]))
            g_ptr_array_add(all, members->pdata[i]);
}

static void set_texts(struct diagnosis *diagnosis, struct finding *finding,
                      const struct rule_case *body)
{
    const struct subject *subject = finding->subject;
    finding->summary = lookup_render(diagnosis, subject, body->message, false);
    finding->headline = lookup_render(diagnosis, subject, body->headline, true) ?: finding->summary;
    finding->now = lookup_render(diagnosis, subject, body->now, false);
    finding->advice = lookup_render(diagnosis, subject, body->advice, false);
    for (guint i = 0; body->evidence && i < body->evidence->len; i++) {
        const char *line = lookup_render(diagnosis, subject, body->evidence->pdata[i], true);
        if (line)
            g_ptr_array_add(finding->evidence, (gpointer)line);
    }
}

static void add_finding(struct diagnosis *diagnosis, const GPtrArray *group)
{
    struct arena *arena = diagnosis->arena;
    const struct match *first = group->pdata[0];
    struct finding *finding = arena_alloc(arena, sizeof *finding);
    *finding = (struct finding){
        .rule = first->rule,
        .key = finding_key(diagnosis, first),
        .severity = first->body->severity,
        .confidence = first->body->confidence,
        .subject = first->subject,
        .evidence = arena_list(arena),
        .pools = arena_list(arena),
        .members = arena_list(arena),
        .victims = arena_list(arena),
        .provisional = first->standing < STANDING_SETTLED,
        .doubtful = first->standing == STANDING_DOUBTFUL,
    };
    g_autoptr(GHashTable) seen = address_table_new(nullptr);
    // No thread is in two pools.
    bool overlap = group->len > 1 && first->subject->scope != SCOPE_POOL;
    FOR_EACH (const struct match, match, group) {
        add_pools(finding->pools, seen, match->subject);
        add_members(finding->members, overlap ? seen : nullptr, match->subject->members);
        add_members(finding->victims, group->len > 1 ? seen : nullptr, match->subject->victims);
    }
    set_texts(diagnosis, finding, first->body);
    if (!finding->doubtful)
        FOR_EACH (struct pool, pool, finding->pools)
            pool->severity = MAX(pool->severity, finding->severity);
    g_ptr_array_add(diagnosis->findings, finding);
}

/* The sort is stable, so the order of the rules, causes first, decides the rest. */
static int worst_first(const void *left, const void *right)
{
    return (int)(*(struct finding *const *)right)->severity -
           (int)(*(struct finding *const *)left)->severity;
}

/* @unjudged holds the matches of @rule that it could not judge, or is nullptr. */
static void account_for(const struct maker *maker, const struct rule *rule,
                        const GPtrArray *unjudged)
{
    struct diagnosis *diagnosis = maker->diagnosis;
    if (rulebook_ignores(maker->book, rule, nullptr))
        return;
    struct not_checked entry = {.rule = rule, .reason = diagnosis->unread[rule->scope]};
    if (unjudged && !entry.reason)
        entry.reason = ((const struct match *)unjudged->pdata[0])->unchecked;
    entry.partly = diagnosis->subjects[rule->scope]->len > (unjudged ? unjudged->len : 0);
    diagnosis->rules_checked += !entry.reason || entry.partly;
    if (entry.reason)
        g_array_append_val(diagnosis->not_checked, entry);
}

void findings_make(const struct rulebook *book, struct diagnosis *diagnosis, const GArray *matches)
{
    g_autoptr(GHashTable) reach = address_table_new(nullptr);
    g_autoptr(GHashTable) groups = address_table_new((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) in_order = g_ptr_array_new();
    g_autoptr(GHashTable) unjudged = address_table_new((GDestroyNotify)g_ptr_array_unref);
    struct maker maker = {book, diagnosis, reach, groups, in_order};
    FOR_EACH_VALUE (const struct match, match, matches)
        note_reach(&maker, match);
    FOR_EACH_VALUE (const struct match, match, matches) {
        g_autoptr(GPtrArray) pools = pools_of(match->subject);
        if (is_explained(&maker, match, pools) || is_unwanted(&maker, match, pools))
            continue;
        note_suspicion(&diagnosis->suspicion, &match->suspicion);
        if (match->body)
            gather(&maker, match);
        if (match->unchecked)
            g_ptr_array_add(list_at(unjudged, match->rule), (gpointer)match);
    }
    FOR_EACH (const struct rule, rule, book->rules)
        account_for(&maker, rule, g_hash_table_lookup(unjudged, rule));
    FOR_EACH (const GPtrArray, group, in_order)
        add_finding(diagnosis, group);
    g_ptr_array_sort(diagnosis->findings, worst_first);
}

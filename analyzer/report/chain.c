#include "report/chain.h"

#include <string.h>

#include "base/tally.h"
#include "report/fold.h"
#include "report/phrases.h"

enum {
    MOST_BRANCHES = 3,
    MOST_DEPTH = 16,
    MOST_LINKS = 32,
};

struct tracer {
    struct arena *arena;
    const struct diagnosis *diagnosis;
    GArray *links;
    GHashTable *drawn; /* for a member or a pool, the position of its link, plus one */
    int path[MOST_DEPTH + 2];
};

/* Whoever could end the waits of some threads. */
struct leads {
    GPtrArray *members;
    GPtrArray *pools;
    GPtrArray *workers; /* those of the pools that alone can run an awaited task */
    struct tally *tasks;
    GHashTable *seen;
};

static const struct wait *wait_of(const struct member *member)
{
    return (member->mounted ?: member)->thread->wait;
}

static void append_awaited(GString *out, const struct wait *wait)
{
    static const char *const words[] = {
        [WAIT_LOCK] = "a lock",          [WAIT_CLASS_INIT] = "a class to be initialised",
        [WAIT_JOIN] = "a thread to end", [WAIT_FUTURE] = "a future",
        [WAIT_SIGNAL] = "a signal",      [WAIT_QUEUE_SPACE] = "room in a queue",
        [WAIT_SEMAPHORE] = "a permit",   [WAIT_RESOURCE] = "a lease",
        [WAIT_SOCKET] = "a socket",      [WAIT_PIPE] = "a pipe to be read",
        [WAIT_DISK] = "a disk",
    };
    const char *detail = wait->owner_died ? nullptr : wait->name;
    if (!detail && wait->type && wait->kind < WAIT_SOCKET && wait->kind != WAIT_JOIN)
        detail = type_short_name(wait->type);
    g_string_append_printf(out, " for %s", words[wait->kind]);
    if (detail)
        g_string_append_printf(out, " (%s)", detail);
}

static const char *what_of(struct arena *arena, const struct member *member, bool one)
{
    static const char *const objects[ACTIVITIES] = {[ACTIVITY_FUTURE] = " for a future",
                                                    [ACTIVITY_LOCK] = " for a lock",
                                                    [ACTIVITY_CONNECTION] = " for a lease",
                                                    [ACTIVITY_IO] = " for I/O"};
    if (member_awaits_carrier(member))
        return one ? "waits for a carrier" : "wait for a carrier";
    if (member->activity == ACTIVITY_RUNNING)
        return one ? "runs" : "run";
    GString *text = g_string_new(one ? "waits" : "wait");
    if (member->calls_own_process)
        g_string_append(text, " on this same process");
    if (wait_of(member))
        append_awaited(text, wait_of(member));
    else if (member_has_tag(member->mounted ?: member, TAG_SLEEP))
        g_string_assign(text, one ? "is asleep" : "are asleep");
    else
        g_string_append(text, objects[member->activity] ?: "");
    return arena_take(arena, text);
}

static const char *via_of(const struct wait *wait)
{
    static const char *const words[WAIT_DISK + 1] = {
        [WAIT_LOCK] = "held by",      [WAIT_CLASS_INIT] = "being initialised by",
        [WAIT_JOIN] = "namely",       [WAIT_FUTURE] = "being computed by",
        [WAIT_SEMAPHORE] = "held by", [WAIT_RESOURCE] = "held by",
    };
    return words[wait->kind] ?: "due from";
}

static void collect_leads(const struct diagnosis *diagnosis, const GPtrArray *members,
                          struct leads *leads)
{
    g_autoptr(GPtrArray) waits = g_ptr_array_new();
    FOR_EACH (const struct member, member, members)
        if (wait_of(member) && g_hash_table_add(leads->seen, (gpointer)wait_of(member)))
            g_ptr_array_add(waits, (gpointer)wait_of(member));
    FOR_EACH (const struct wait, wait, waits) {
        FOR_EACH_VALUE (const struct wait_edge, edge, wait->edges) {
            gpointer next = edge->thread     ? (gpointer)member_of(diagnosis, edge->thread)
                            : edge->executor ? (gpointer)diagnosis->pool_of[edge->executor->index]
                                             : (gpointer)edge->wait;
            if (edge->worker)
                add_once(leads->workers, member_of(diagnosis, edge->worker));
            if (edge->task)
                tally_add(leads->tasks, edge->task, 1);
            if (g_hash_table_add(leads->seen, next))
                g_ptr_array_add(edge->thread     ? leads->members
                                : edge->executor ? leads->pools
                                                 : waits,
                                next);
        }
    }
}

/* Returns whether the link is new, so that the chain goes on from it. */
static bool add_link(struct tracer *tracer, struct chain_link link, gconstpointer first)
{
    int position = (int)tracer->links->len;
    link.closes = (int)from_key(g_hash_table_lookup(tracer->drawn, first)) - 1;
    for (unsigned depth = 0; depth < link.depth; depth++)
        link.is_cycle |= tracer->path[depth] == link.closes;
    link.is_cause = link.is_cycle;
    g_array_append_val(tracer->links, link);
    tracer->path[link.depth] = position;
    if (link.closes >= 0)
        return false;
    g_hash_table_insert(tracer->drawn, (gpointer)first, as_key((uint64_t)position + 1));
    FOR_EACH (struct member, member, link.members)
        if (!g_hash_table_contains(tracer->drawn, member))
            g_hash_table_insert(tracer->drawn, member, as_key((uint64_t)position + 1));
    return link.depth < MOST_DEPTH && tracer->links->len < MOST_LINKS;
}

/* The next three call each other, as deep as add_link() lets them. */
static void trace_members(struct tracer *tracer, const GPtrArray *members, unsigned depth,
                          const char *via);

static void trace_queue(struct tracer *tracer, const struct pool *pool, unsigned depth,
                        const struct leads *leads)
{
    struct arena *arena = tracer->arena;
    const char *task = tally_top(leads->tasks).item;
    GPtrArray *workers = arena_list(arena);
    FOR_EACH (struct member, worker, leads->workers)
        if (worker->pool == pool)
            g_ptr_array_add(workers, worker);
    struct chain_link link = {
        .depth = depth,
        .members = arena_list(arena),
        .pool = pool,
        .via = arena_printf(arena, "due from %s in", task ? type_short_name(task) : "a task"),
        .who = arena_printf(arena, "the queue of %s", pool->name),
    };
    if (add_link(tracer, link, pool))
        trace_members(tracer, workers->len ? workers : pool->subject->members, depth + 1,
                      "served by");
}

static void trace_waits(struct tracer *tracer, const GPtrArray *members, unsigned depth)
{
    const struct wait *wait = wait_of(members->pdata[0]);
    g_autoptr(Tally) tasks = tally_new();
    g_autoptr(GHashTable) seen = address_table_new(nullptr);
    struct leads leads = {arena_list(tracer->arena), arena_list(tracer->arena),
                          arena_list(tracer->arena), tasks, seen};
    guint position = tracer->links->len - 1;
    if (wait)
        collect_leads(tracer->diagnosis, members, &leads);
    if (wait && wait->owner_died) {
        struct chain_link dead = {.depth = depth,
                                  .members = arena_list(tracer->arena),
                                  .via = "held by",
                                  .who = wait->name ?: "a thread",
                                  .what = "has ended",
                                  .closes = -1,
                                  .is_cause = true};
        g_array_append_val(tracer->links, dead);
        return;
    }
    for (guint i = 0; i < MIN(leads.pools->len, MOST_BRANCHES); i++)
        trace_queue(tracer, leads.pools->pdata[i], depth, &leads);
    if (wait && leads.members->len > 0)
        trace_members(tracer, leads.members, depth, via_of(wait));
    if (tracer->links->len - 1 == position && depth > 1)
        g_array_index(tracer->links, struct chain_link, position).is_cause = true;
}

static const struct member *first_undrawn(const struct tracer *tracer, const GPtrArray *members)
{
    FOR_EACH (const struct member, member, members)
        if (!g_hash_table_contains(tracer->drawn, member))
            return member;
    return nullptr;
}

static void trace_members(struct tracer *tracer, const GPtrArray *members, unsigned depth,
                          const char *via)
{
    struct arena *arena = tracer->arena;
    const GPtrArray *folds = fold_places(arena, members, true);
    unsigned branches = 0;
    unsigned left_out = 0;
    FOR_EACH (GPtrArray, alike, folds) {
        const struct member *fresh = first_undrawn(tracer, alike);
        const struct member *first = fresh ?: alike->pdata[0];
        if (!fresh && (depth == 0 || tracer->path[depth - 1] + 1 < (int)tracer->links->len))
            continue;
        if (branches++ >= MOST_BRANCHES) {
            left_out += alike->len;
            continue;
        }
        GString *who = g_string_new(nullptr);
        GString *where = g_string_new(nullptr);
        phrase_who(who, alike);
        phrase_place(where, first);
        struct chain_link link = {.depth = depth,
                                  .members = alike,
                                  .pool = first->pool,
                                  .via = via,
                                  .who = arena_take(arena, who),
                                  .what = what_of(arena, first, alike->len == 1),
                                  .where = arena_take(arena, where)};
        if (add_link(tracer, link, first))
            trace_waits(tracer, alike, depth + 1);
    }
    struct chain_link rest = {.depth = depth,
                              .members = arena_list(arena),
                              .who = arena_printf(arena, "and %u more elsewhere", left_out),
                              .closes = -1};
    if (left_out > 0)
        g_array_append_val(tracer->links, rest);
}

GArray *chain_of(struct arena *arena, const struct diagnosis *diagnosis,
                 const struct finding *finding)
{
    g_autoptr(GHashTable) drawn = address_table_new(nullptr);
    struct tracer tracer = {
        arena, diagnosis, arena_array(arena, sizeof(struct chain_link)), drawn, {}};
    if (finding->rule->quiet)
        return tracer.links;
    trace_members(&tracer, finding->victims, 0, nullptr);
    GPtrArray *rest = arena_list(arena);
    FOR_EACH (struct member, member, finding->members)
        if (member_is_busy(member) || member->thread->wait)
            g_ptr_array_add(rest, member);
    // The threads of a deadlock may all be at one line, and must still be drawn one by one.
    if (rest->len > 0 && finding->subject->scope == SCOPE_GROUP &&
        g_strcmp0(subject_text(finding->subject, FACT_GROUP_KIND), "deadlock") == 0)
        g_ptr_array_set_size(rest, 1);
    trace_members(&tracer, rest, 0, nullptr);
    return tracer.links;
}

void chain_link_append(GString *out, const struct chain_link *link)
{
    if (link->via)
        g_string_append_printf(out, "%s ", link->via);
    g_string_append(out, link->who);
    if (link->closes >= 0) {
        g_string_append(out, link->is_cycle ? ", which closes the cycle" : ", as above");
        return;
    }
    if (link->what)
        g_string_append_printf(out, "%s %s", link->via ? ", which" : "", link->what);
    if (link->where)
        g_string_append_printf(out, " in %s", link->where);
}

/* A pool that waits for its own queue needs no drawing. */
static void add_plain_cycle(struct arena *arena, const struct finding *finding, GPtrArray *lines)
{
    g_ptr_array_extend(lines, phrase_places(arena, finding->members, MOST_BRANCHES), nullptr,
                       nullptr);
    g_ptr_array_extend(lines, finding->evidence, nullptr, nullptr);
    const GPtrArray *folds = fold_places(arena, finding->victims, true);
    for (guint i = 0; i < MIN(folds->len, MOST_BRANCHES); i++) {
        const GPtrArray *alike = folds->pdata[i];
        GString *line = g_string_new("stuck behind them: ");
        phrase_who(line, alike);
        phrase_place(g_string_append(line, " in "), alike->pdata[0]);
        g_ptr_array_add(lines, arena_take(arena, line));
    }
}

GPtrArray *chain_evidence(struct arena *arena, const struct diagnosis *diagnosis,
                          const struct finding *finding)
{
    GPtrArray *lines = arena_list(arena);
    if (finding->subject->scope == SCOPE_GROUP &&
        subject_number(finding->subject, FACT_GROUP_OWN_QUEUE) > 0) {
        add_plain_cycle(arena, finding, lines);
        return lines;
    }
    const GArray *links = chain_of(arena, diagnosis, finding);
    FOR_EACH_VALUE (const struct chain_link, link, links) {
        GString *line = g_string_new(nullptr);
        if (link->depth > 0)
            g_string_printf(line, "%*s-> ", 2 * ((int)link->depth - 1), "");
        chain_link_append(line, link);
        g_ptr_array_add(lines, arena_take(arena, line));
    }
    g_ptr_array_extend(lines, finding->evidence, nullptr, nullptr);
    if (finding->confidence != CONFIDENCE_PROVEN && diagnosis->source == SOURCE_DUMP)
        g_ptr_array_add(
            lines, (gpointer) "`poolscope check PID` on the live process would settle it, from "
                              "the queues, the futures and the progress");
    return lines;
}

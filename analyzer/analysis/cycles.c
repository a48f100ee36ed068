/* The groups of threads that cannot go on: each cycle of the wait graph, with its victims. */
#include <string.h>

#include "analysis/state.h"
#include "analysis/waits.h"
#include "base/tally.h"
#include "base/text.h"

enum {
    NAMES_SHOWN = 4,
};

struct search {
    struct analysis *analysis;
    struct diagnosis *diagnosis;
    const struct graph *widest;
    GHashTable *reported; /* nodes of the groups so far, in this pair of readings */
};

/* What a set of nodes is made of. */
struct makeup {
    GPtrArray *pools;
    unsigned wait_kinds;
    bool scheduler;
    bool worker_queues; /* it runs through the queues of single workers */
};

static const char *way_out(const struct search *search, const GArray *nodes)
{
    const struct diagnosis *diagnosis = search->diagnosis;
    g_autoptr(GArray) needed = graph_reach(search->widest, nodes, false);
    bool timeout = false;
    bool growth = false;
    bool inferred = false;
    FOR_EACH_VALUE (const unsigned, node, needed) {
        const struct member *member = node_member(diagnosis, *node);
        const struct wait *wait = node_wait(diagnosis, *node);
        const struct executor *executor = node_executor(diagnosis, *node);
        timeout |= (member && member->thread->wait_timed) || (wait && wait->has_timeout);
        growth |= executor && executor_could_grow(diagnosis, executor);
        inferred |= member && member->calls_own_process;
        if (wait)
            FOR_EACH_VALUE (const struct wait_edge, edge, wait->edges)
                inferred |= !edge->certain;
    }
    if (timeout)
        return "timeout";
    if (growth)
        return "growth";
    return inferred ? "inferred" : "motion";
}

static const char *describe_waits(struct arena *arena, unsigned kinds)
{
    static const char *const words[] = {
        [WAIT_LOCK] = "locks",        [WAIT_CLASS_INIT] = "class initialisation",
        [WAIT_JOIN] = "joins",        [WAIT_FUTURE] = "futures",
        [WAIT_SIGNAL] = "signals",    [WAIT_QUEUE_SPACE] = "full queues",
        [WAIT_SEMAPHORE] = "permits", [WAIT_RESOURCE] = "connections",
        [WAIT_SOCKET] = "sockets",    [WAIT_PIPE] = "pipes",
        [WAIT_DISK] = "disks",
    };
    g_autoptr(GPtrArray) present = g_ptr_array_new();
    for (unsigned kind = 0; kind < G_N_ELEMENTS(words); kind++)
        if (kinds >> kind & 1)
            g_ptr_array_add(present, (gpointer)words[kind]);
    GString *text = g_string_new(nullptr);
    text_append_list(text, present, present->len);
    return arena_take(arena, text);
}

static bool awaits_own_queue(const struct pool *pool, const struct subject *group)
{
    FOR_EACH (const struct member, member, group->members)
        if (member->pool != pool || member->activity == ACTIVITY_LOCK ||
            member->activity == ACTIVITY_CONNECTION || member->calls_own_process)
            return false;
    return group->members->len == pool->subject->members->len;
}

static const char *group_name(struct arena *arena, const struct subject *group,
                              const GPtrArray *pools)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    FOR_EACH (const struct pool, pool, pools)
        g_ptr_array_add(names, (gpointer)pool->name);
    bool many = group->members->len > 2;
    for (guint i = 0; pools->len == 0 && i < group->members->len && names->len < 100; i++) {
        const struct member *member = group->members->pdata[i];
        bool by_pool = member->pool && (many || !*member->thread->name);
        add_once(names, by_pool ? member->pool->name : thread_label(member->thread));
    }
    GString *text = g_string_new(nullptr);
    text_append_list(text, names, NAMES_SHOWN);
    return arena_take(arena, text);
}

static void add_victims(const struct search *search, struct subject *group, const GArray *nodes)
{
    g_autoptr(GHashTable) own = address_table_new(nullptr);
    g_autoptr(GArray) behind = graph_reach(search->widest, nodes, true);
    group->victims = arena_list(search->diagnosis->arena);
    FOR_EACH (struct member, member, group->members)
        g_hash_table_add(own, member);
    FOR_EACH_VALUE (const unsigned, node, behind) {
        struct member *member = node_member(search->diagnosis, *node);
        if (member && !member->mounted && !g_hash_table_contains(own, member))
            g_ptr_array_add(group->victims, member);
    }
    set_count(group, FACT_GROUP_VICTIMS, group->victims->len, nullptr);
}

static const char *awaited_task(const struct diagnosis *diagnosis, const GArray *nodes)
{
    g_autoptr(Tally) tasks = tally_new();
    FOR_EACH_VALUE (const unsigned, node, nodes) {
        const struct wait *wait = node_wait(diagnosis, *node);
        if (!wait)
            continue;
        FOR_EACH_VALUE (const struct wait_edge, edge, wait->edges)
            if (edge->task)
                tally_add(tasks, edge->task, 1);
    }
    return tally_top(tasks).item ? type_short_name(tally_top(tasks).item) : nullptr;
}

static void set_proof(const struct search *search, struct subject *group, const GArray *nodes,
                      bool strict)
{
    const char *way = strict ? "none" : way_out(search, nodes);
    // A proof stands while its cycle does, though a waiter may wake now and then to wait again.
    if (strcmp(way, "motion") == 0 && memo_find(search->analysis->proofs, group->key))
        way = "none";
    bool proven = strcmp(way, "none") == 0;
    if (proven)
        memo_use(search->analysis->proofs, group->key, nullptr);
    set_text(group, FACT_GROUP_WAY_OUT, way, nullptr);
    set_flag(group, FACT_GROUP_PROVEN, proven);
    FOR_EACH (struct member, member, group->members)
        member->stuck_for_good |= proven;
}

static struct subject *add_group(const struct search *search, const char *kind, const GArray *nodes,
                                 const struct makeup *makeup, bool strict)
{
    struct diagnosis *diagnosis = search->diagnosis;
    struct subject *group = subject_new(diagnosis, SCOPE_GROUP, g_str_hash(kind), nullptr);
    FOR_EACH_VALUE (const unsigned, node, nodes) {
        struct member *member = node_member(diagnosis, *node);
        if (!member)
            continue;
        g_ptr_array_add(group->members, member);
        member->on_cycle = member->on_cycle || makeup->pools->len == 0;
        group->key +=
            makeup->pools->len == 0 || makeup->worker_queues ? hash_mix(0, member->thread->id) : 0;
    }
    FOR_EACH (struct pool, pool, makeup->pools) {
        group->key += hash_mix(1, pool->subject->key);
        subject_blame(diagnosis, group, pool);
    }
    group->name = group_name(diagnosis->arena, group, makeup->pools);
    group->pool = makeup->pools->len == 1 ? makeup->pools->pdata[0] : nullptr;
    set_text(group, FACT_GROUP_KIND, kind, nullptr);
    set_text(group, FACT_GROUP_TASK, awaited_task(diagnosis, nodes), "no awaited task is named");
    set_text(group, FACT_GROUP_NAME, group->name, nullptr);
    set_count(group, FACT_GROUP_THREADS, group->members->len, nullptr);
    set_count(group, FACT_GROUP_POOLS, makeup->pools->len, nullptr);
    set_flag(group, FACT_GROUP_OWN_QUEUE,
             makeup->pools->len == 1 && awaits_own_queue(makeup->pools->pdata[0], group));
    set_flag(group, FACT_GROUP_WORKER_QUEUE, makeup->worker_queues);
    set_flag(group, FACT_GROUP_WORKERS_GONE, makeup->pools->len == 1 && group->members->len == 0);
    set_text(group, FACT_GROUP_THROUGH, describe_waits(diagnosis->arena, makeup->wait_kinds),
             nullptr);
    set_tristate(group, FACT_GROUP_MOTIONLESS, members_motionless(group->members),
                 search->analysis->no_time);
    set_proof(search, group, nodes, strict);
    add_victims(search, group, nodes);
    return group;
}

/* Such a queue is no node: its tasks lead straight to its worker. */
static void add_worker_queues(const struct diagnosis *diagnosis, const GArray *nodes,
                              struct makeup *makeup)
{
    g_autoptr(GHashTable) on_cycle = address_table_new(nullptr);
    FOR_EACH_VALUE (const unsigned, node, nodes)
        g_hash_table_add(on_cycle, as_key(*node));
    FOR_EACH_VALUE (const unsigned, node, nodes) {
        const struct wait *wait = node_wait(diagnosis, *node);
        if (!wait)
            continue;
        FOR_EACH_VALUE (const struct wait_edge, edge, wait->edges) {
            if (!edge->executor || !edge->worker ||
                !g_hash_table_contains(on_cycle, as_key(edge->worker->index)))
                continue;
            makeup->worker_queues = true;
            add_once(makeup->pools, diagnosis->pool_of[edge->executor->index]);
        }
    }
}

static void consider_cycle(const struct search *search, const GArray *nodes, struct reading reading)
{
    const struct diagnosis *diagnosis = search->diagnosis;
    g_autoptr(GPtrArray) pools = g_ptr_array_new();
    struct makeup makeup = {.pools = pools};
    unsigned threads = 0;
    FOR_EACH_VALUE (const unsigned, node, nodes) {
        const struct member *member = node_member(diagnosis, *node);
        const struct executor *executor = node_executor(diagnosis, *node);
        if (g_hash_table_contains(search->reported, as_key(*node)))
            return;
        // A cycle that is all in a proven deadlock has its cause already.
        threads += member && !(reading.executors && member->on_cycle && member->stuck_for_good);
        if (member && member->calls_own_process)
            makeup.wait_kinds |= 1U << WAIT_SOCKET;
        else if (member && member->thread->wait)
            makeup.wait_kinds |= 1U << member->thread->wait->kind;
        if (executor)
            add_once(pools, diagnosis->pool_of[executor->index]);
        makeup.scheduler |= executor && executor->carries_virtual;
    }
    if (reading.executors)
        add_worker_queues(diagnosis, nodes, &makeup);
    // Holders that wait for a second item are the resource's own story.
    bool scarcity = makeup.wait_kinds & (1U << WAIT_RESOURCE | 1U << WAIT_SEMAPHORE);
    if (threads == 0 || (reading.executors ? pools->len == 0 : scarcity))
        return;
    FOR_EACH_VALUE (const unsigned, node, nodes)
        g_hash_table_add(search->reported, as_key(*node));
    const char *kind = makeup.scheduler ? "pinned" : "starved";
    add_group(search, reading.executors ? kind : "deadlock", nodes, &makeup, reading.strict);
}

static void search_cycles(struct search *search, bool executors)
{
    g_autoptr(GHashTable) reported = address_table_new(nullptr);
    search->reported = reported;
    for (int strict = 1; strict >= 0; strict--) {
        struct reading reading = {strict, executors};
        g_autoptr(Graph) graph = waits_graph(search->diagnosis, reading);
        graph_solve(graph);
        g_autoptr(GPtrArray) cycles = graph_cycles(graph);
        FOR_EACH (const GArray, nodes, cycles)
            consider_cycle(search, nodes, reading);
        for (unsigned node = 0; strict && node_member(search->diagnosis, node); node++)
            node_member(search->diagnosis, node)->stuck_for_good |= graph_is_stuck(graph, node);
    }
    search->reported = nullptr;
}

static void add_dead_owner(const struct search *search, const struct wait *wait)
{
    struct diagnosis *diagnosis = search->diagnosis;
    g_autoptr(GPtrArray) pools = g_ptr_array_new();
    g_autoptr(GArray) nodes = ARRAY_OF(unsigned);
    unsigned root = wait_node(diagnosis, wait);
    g_array_append_val(nodes, root);
    g_autoptr(GArray) behind = graph_reach(search->widest, nodes, true);
    FOR_EACH_VALUE (const unsigned, node, behind)
        if (node_member(diagnosis, *node) && node_member(diagnosis, *node)->thread->wait == wait)
            g_array_append_val(nodes, *node);
    if (nodes->len == 1)
        return;
    struct makeup makeup = {.pools = pools, .wait_kinds = 1U << wait->kind};
    struct subject *group = add_group(search, "dead-owner", nodes, &makeup, true);
    // More threads keep arriving, so it is known by its lock.
    group->key = hash_mix(0, from_key(wait->type));
    set_text(group, FACT_GROUP_LOCK, type_short_name(wait->type), nullptr);
}

static void add_lost_workers(const struct search *search, const struct executor *executor)
{
    g_autoptr(GPtrArray) pools = g_ptr_array_new();
    g_autoptr(GArray) nodes = ARRAY_OF(unsigned);
    unsigned node = executor_node(search->diagnosis, executor);
    g_array_append_val(nodes, node);
    g_ptr_array_add(pools, search->diagnosis->pool_of[executor->index]);
    add_group(search, "starved", nodes, &(struct makeup){.pools = pools}, true);
}

void cycles_derive(struct analysis *analysis, struct diagnosis *diagnosis)
{
    waits_find_self_calls(diagnosis);
    g_autoptr(Graph) widest = waits_graph(diagnosis, (struct reading){.executors = true});
    if (!graph_solve(widest))
        return;
    struct search search = {analysis, diagnosis, widest, nullptr};
    search_cycles(&search, false);
    search_cycles(&search, true);
    FOR_EACH (const struct wait, wait, diagnosis->snapshot->waits)
        if (wait->owner_died)
            add_dead_owner(&search, wait);
    FOR_EACH (const struct executor, executor, diagnosis->snapshot->executors)
        if (executor->workers_gone && executor->queued > 0)
            add_lost_workers(&search, executor);
}

#include "analysis/waits.h"

#include "analysis/state.h"

struct builder {
    const struct diagnosis *diagnosis;
    struct reading reading;
    struct graph *graph;
    const struct executor *scheduler;
    unsigned self_callers;
};

unsigned wait_node(const struct diagnosis *diagnosis, const struct wait *wait)
{
    return diagnosis->snapshot->threads->len + wait->index;
}

static unsigned first_executor_node(const struct diagnosis *diagnosis)
{
    return diagnosis->snapshot->threads->len + diagnosis->snapshot->waits->len;
}

unsigned executor_node(const struct diagnosis *diagnosis, const struct executor *executor)
{
    return first_executor_node(diagnosis) + executor->index;
}

/* One more node, past the executors: whichever of them would answer the process's own calls. */
static unsigned server_node(const struct diagnosis *diagnosis)
{
    return first_executor_node(diagnosis) + diagnosis->snapshot->executors->len;
}

struct member *node_member(const struct diagnosis *diagnosis, unsigned node)
{
    return node < diagnosis->snapshot->threads->len ? &diagnosis->members[node] : nullptr;
}

const struct wait *node_wait(const struct diagnosis *diagnosis, unsigned node)
{
    const GPtrArray *waits = diagnosis->snapshot->waits;
    unsigned index = node - diagnosis->snapshot->threads->len;
    return index < waits->len ? waits->pdata[index] : nullptr;
}

const struct executor *node_executor(const struct diagnosis *diagnosis, unsigned node)
{
    const GPtrArray *executors = diagnosis->snapshot->executors;
    unsigned index = node - first_executor_node(diagnosis);
    return index < executors->len ? executors->pdata[index] : nullptr;
}

int64_t executor_limit(const struct executor *executor)
{
    if (executor->growth != GROWTH_QUEUE_FIRST || executor->core == UNKNOWN)
        return executor->max;
    if (executor->queue_capacity == UNKNOWN)
        return executor->core == executor->max ? executor->max : UNKNOWN;
    return executor->queue_capacity == UNLIMITED ? MAX(executor->core, 1) : executor->max;
}

bool executor_could_grow(const struct diagnosis *diagnosis, const struct executor *executor)
{
    const struct pool *pool = diagnosis->pool_of[executor->index];
    int64_t threads = pool->executor ? pool->members->len : 1;
    int64_t limit = executor_limit(executor);
    return !executor->workers_gone && executor->shut_down != TRI_YES &&
           (limit == UNKNOWN || threads < limit);
}

static bool has_unseen_producer(const struct thread *thread)
{
    return !thread->wait || thread->wait->edges->len == 0;
}

/* An HTTP client hides its socket behind a future, so there the unread requests are counted. */
void waits_find_self_calls(struct diagnosis *diagnosis)
{
    const struct snapshot *snapshot = diagnosis->snapshot;
    int64_t unexplained = 0;
    if (!snapshot->listeners)
        return;
    FOR_EACH_VALUE (const struct listener, listener, snapshot->listeners)
        unexplained += MAX(listener->unread_own, 0);
    g_autoptr(GPtrArray) remote = g_ptr_array_new();
    FOR_EACH (const struct thread, thread, snapshot->threads) {
        struct member *member = member_of(diagnosis, thread);
        member->calls_own_process = thread->wait && thread->wait->unread_by_own_process;
        unexplained -= member->calls_own_process;
        if (!member->calls_own_process && member->activity == ACTIVITY_IO &&
            member_has_tag(member, TAG_REMOTE_WAIT) && has_unseen_producer(thread))
            g_ptr_array_add(remote, member);
    }
    FOR_EACH (struct member, member, remote)
        member->calls_own_process = unexplained >= remote->len;
}

static void add_thread(struct builder *builder, const struct member *member)
{
    const struct thread *thread = member->thread;
    const struct diagnosis *diagnosis = builder->diagnosis;
    bool strict = builder->reading.strict;
    graph_set_need(builder->graph, thread->index, NEED_ALL);
    if (member->mounted) {
        if (member->mounted->thread->pin != PIN_NONE && (thread->still || !strict))
            graph_add_edge(builder->graph, thread->index, member->mounted->thread->index);
        return;
    }
    if (strict && !thread->still)
        return;
    if (thread->is_virtual && !thread->carrier && builder->scheduler)
        graph_add_edge(builder->graph, thread->index, executor_node(diagnosis, builder->scheduler));
    builder->self_callers += member->calls_own_process && thread->executor;
    if (member->calls_own_process && !strict)
        graph_add_edge(builder->graph, thread->index, server_node(diagnosis));
    else if (thread->wait && !(strict && thread->wait_timed))
        graph_add_edge(builder->graph, thread->index, wait_node(diagnosis, thread->wait));
}

static bool edge_counts(const struct builder *builder, const struct wait *wait,
                        const struct wait_edge *edge)
{
    // Any thread that knows an object might signal it: too little to call a cycle a deadlock.
    bool too_weak = wait->kind == WAIT_SIGNAL && !builder->reading.executors;
    return edge->wait != wait && (edge->certain || (!builder->reading.strict && !too_weak));
}

static void add_wait(struct builder *builder, const struct wait *wait)
{
    const struct diagnosis *diagnosis = builder->diagnosis;
    unsigned node = wait_node(diagnosis, wait);
    if ((builder->reading.strict && wait->has_timeout) ||
        (wait->edges->len == 0 && !wait->owner_died))
        return;
    graph_set_need(builder->graph, node,
                   wait->needs_all && !wait->owner_died ? NEED_ALL : NEED_ANY);
    if (wait->owner_died)
        return;
    FOR_EACH_VALUE (const struct wait_edge, edge, wait->edges) {
        if (!edge_counts(builder, wait, edge)) {
            if (!wait->needs_all)
                graph_set_need(builder->graph, node, NEED_NOTHING);
        } else if (edge->thread) {
            graph_add_edge(builder->graph, node, edge->thread->index);
        } else if (edge->worker && builder->reading.executors) {
            graph_add_edge(builder->graph, node, edge->worker->index);
        } else {
            graph_add_edge(builder->graph, node,
                           edge->wait ? wait_node(diagnosis, edge->wait)
                                      : executor_node(diagnosis, edge->executor));
        }
    }
}

static void add_executors(struct builder *builder)
{
    const struct diagnosis *diagnosis = builder->diagnosis;
    g_autofree unsigned *workers = g_new0(unsigned, diagnosis->snapshot->executors->len + 1);
    g_autofree bool *has_free_worker = g_new0(bool, diagnosis->snapshot->executors->len + 1);
    FOR_EACH (const struct thread, thread, diagnosis->snapshot->threads) {
        const struct member *member = member_of(diagnosis, thread);
        const struct executor *executor = thread->executor
                                              ?: member->pool ? member->pool->executor
                                                              : nullptr;
        if (!executor || member->activity == ACTIVITY_SUPPORT || has_free_worker[executor->index])
            continue;
        // One worker that waits for nothing settles it, and the other edges would change nothing.
        has_free_worker[executor->index] = !graph_has_edges(builder->graph, thread->index);
        workers[executor->index]++;
        graph_add_edge(builder->graph, executor_node(diagnosis, executor), thread->index);
    }
    FOR_EACH (const struct executor, executor, diagnosis->snapshot->executors) {
        unsigned node = executor_node(diagnosis, executor);
        if ((workers[executor->index] > 0 || executor->workers_gone) &&
            !(builder->reading.strict && executor_could_grow(diagnosis, executor)))
            graph_set_need(builder->graph, node, NEED_ANY);
        if (builder->self_callers > 0 && executor->queued >= builder->self_callers) {
            graph_set_need(builder->graph, server_node(diagnosis), NEED_ANY);
            graph_add_edge(builder->graph, server_node(diagnosis), node);
        }
    }
}

struct graph *waits_graph(const struct diagnosis *diagnosis, struct reading reading)
{
    const struct snapshot *snapshot = diagnosis->snapshot;
    struct builder builder = {diagnosis, reading, graph_new(server_node(diagnosis) + 1), nullptr,
                              0};
    FOR_EACH (const struct executor, executor, snapshot->executors)
        if (executor->carries_virtual)
            builder.scheduler = executor;
    FOR_EACH (const struct thread, thread, snapshot->threads)
        add_thread(&builder, member_of(diagnosis, thread));
    FOR_EACH (const struct wait, wait, snapshot->waits)
        add_wait(&builder, wait);
    if (reading.executors)
        add_executors(&builder);
    return builder.graph;
}

#include "pipeline/stillness.h"

#include "target/tasks.h"

enum {
    MOST_RESTING_SAMPLES = 30,
};

/* A worker that was idle in the last sample. */
struct rester {
    const struct stack *stack;
    int64_t completed;
    int64_t cpu_ns;
    int64_t run_queue_ns;
};

/* A thread that waited for someone in the last sample. */
struct waiter {
    int tid;
    struct task_progress progress;
    const struct stack *stack;
};

struct stillness {
    struct target *target;
    GHashTable *waiters; /* by thread id */
    GHashTable *resters; /* likewise */
    unsigned samples;
};

struct stillness *stillness_new(struct target *target)
{
    struct stillness *stillness = g_new(struct stillness, 1);
    *stillness =
        (struct stillness){target, address_table_new(g_free), address_table_new(g_free), 0};
    return stillness;
}

void stillness_free(struct stillness *stillness)
{
    if (!stillness)
        return;
    g_hash_table_unref(stillness->waiters);
    g_hash_table_unref(stillness->resters);
    g_free(stillness);
}

void stillness_begin(struct stillness *stillness)
{
    GHashTableIter iterator;
    gpointer value = nullptr;
    g_hash_table_iter_init(&iterator, stillness->waiters);
    while (g_hash_table_iter_next(&iterator, nullptr, &value)) {
        struct waiter *waiter = value;
        if (waiter->tid && !task_progress(stillness->target, waiter->tid, &waiter->progress))
            g_hash_table_iter_remove(&iterator);
    }
}

static bool waits_for_someone(const struct thread *thread)
{
    return thread->wait && !thread->wait_timed &&
           (thread->wait->edges->len > 0 || thread->wait->owner_died);
}

static bool may_be_on_cycle(const struct thread *thread)
{
    if (!waits_for_someone(thread))
        return false;
    FOR_EACH_VALUE (const struct wait_edge, edge, thread->wait->edges)
        if (edge->certain && (!edge->thread || waits_for_someone(edge->thread)))
            return true;
    return thread->wait->owner_died || thread->pin != PIN_NONE;
}

/* An unmounted virtual thread has no counters: its reader must vouch for it, in a second read. */
static bool stood_still(struct stillness *stillness, const struct thread *thread, int tid)
{
    const struct waiter *before = g_hash_table_lookup(stillness->waiters, as_key(thread->id));
    if (!before || before->tid != tid || before->stack != thread->stack)
        return false;
    return tid ? task_stood_still(stillness->target, tid, &before->progress)
               : thread->is_virtual && thread->still;
}

/*
 * A file for each thread is a third of a sample's cost. A worker that has stayed idle, and finished
 * no task, has used next to no CPU, so it is read only now and then. The counters lose nothing.
 */
static void add_times(struct stillness *stillness, struct thread *thread, GHashTable *resters)
{
    bool idle =
        thread->busy == TRI_NO && thread->completed != UNKNOWN && thread->state != THREAD_RUNNABLE;
    const struct rester *before = g_hash_table_lookup(stillness->resters, as_key(thread->id));
    struct task_progress progress;
    if (idle && before && before->completed == thread->completed &&
        before->stack == thread->stack &&
        (stillness->samples + thread->index) % MOST_RESTING_SAMPLES != 0) {
        thread->cpu_ns = before->cpu_ns;
        thread->run_queue_ns = before->run_queue_ns;
    } else if (task_progress(stillness->target, thread->tid, &progress)) {
        thread->cpu_ns = progress.cpu_ns;
        thread->run_queue_ns = progress.run_queue_ns;
    }
    struct rester rester = {thread->stack, thread->completed, thread->cpu_ns, thread->run_queue_ns};
    if (idle)
        g_hash_table_insert(resters, as_key(thread->id), g_memdup2(&rester, sizeof rester));
}

bool stillness_end(struct stillness *stillness, struct snapshot *snapshot, bool times)
{
    GHashTable *waiters = address_table_new(g_free);
    GHashTable *resters = address_table_new(g_free);
    bool blurred = false;
    FOR_EACH (struct thread, thread, snapshot->threads) {
        if (times && thread->tid && !thread->is_virtual && thread->cpu_ns == UNKNOWN)
            add_times(stillness, thread, resters);
        if (!waits_for_someone(thread))
            continue;
        int tid = thread->is_virtual ? 0 : thread->tid;
        tid = thread->carrier ? thread->carrier->tid : tid;
        thread->still =
            (thread->still && !thread->is_virtual) || stood_still(stillness, thread, tid);
        if (thread->carrier)
            ((struct thread *)thread->carrier)->still = thread->still;
        blurred |= !thread->still && may_be_on_cycle(thread);
        struct waiter waiter = {.tid = tid, .stack = thread->stack};
        g_hash_table_insert(waiters, as_key(thread->id), g_memdup2(&waiter, sizeof waiter));
    }
    g_hash_table_unref(stillness->waiters);
    stillness->waiters = waiters;
    g_hash_table_unref(stillness->resters);
    stillness->resters = resters;
    stillness->samples++;
    return blurred;
}

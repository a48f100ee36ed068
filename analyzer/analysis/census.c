/* The facts of a pool that depend on the other pools and threads. */
#include <string.h>

#include "analysis/state.h"
#include "analysis/stem.h"

static bool is_idle_executor(const struct pool *pool)
{
    return subject_number(pool->subject, FACT_POOL_TAKES_TASKS) > 0 && pool->members->len > 0 &&
           pool->activities[ACTIVITY_IDLE] == pool->members->len;
}

static void count_siblings(struct diagnosis *diagnosis)
{
    g_autoptr(GHashTable) idle = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) text = g_string_new(nullptr);
    FOR_EACH (const struct pool, pool, diagnosis->pools) {
        origin_of(text, pool->name);
        char *origin = arena_string(diagnosis->arena, text->str);
        set_text(pool->subject, FACT_POOL_ORIGIN, origin, nullptr);
        if (is_idle_executor(pool))
            g_hash_table_insert(idle, origin,
                                as_key(from_key(g_hash_table_lookup(idle, origin)) + 1));
    }
    FOR_EACH (const struct pool, pool, diagnosis->pools) {
        uint64_t count =
            from_key(g_hash_table_lookup(idle, subject_text(pool->subject, FACT_POOL_ORIGIN)));
        set_count(pool->subject, FACT_POOL_IDLE_SIBLINGS,
                  is_idle_executor(pool) ? (int64_t)count : 0, nullptr);
    }
}

static bool is_working(const struct member *member)
{
    return member_is_busy(member) && !member->standing && member->activity != ACTIVITY_FUTURE &&
           !member_has_tag(member, TAG_PERIODIC);
}

/* It may itself wait for a future of another kind, which any thread could complete. */
static bool could_run_awaited_task(const struct member *member)
{
    return member_is_busy(member) && !member_has_tag(member, TAG_TASK_WAIT) &&
           (member_has_tag(member, TAG_RUNS_TASK) || !stack_is_whole(member->thread->stack));
}

static bool awaits_task(const struct member *member)
{
    return member_has_tag(member, TAG_TASK_WAIT);
}

static unsigned count_workers(const struct pool *pool, bool (*test)(const struct member *member))
{
    unsigned count = 0;
    FOR_EACH (const struct member, member, pool->subject->members)
        count += test(member);
    return count;
}

/* Several waiters may share a future. Where the futures cannot be told apart, each has its own. */
static unsigned awaited_futures(const struct pool *pool, unsigned most)
{
    g_autoptr(GHashTable) futures = address_table_new(nullptr);
    FOR_EACH (const struct member, member, pool->subject->members)
        if (g_hash_table_size(futures) < most)
            g_hash_table_add(futures, member->thread->wait ? (gpointer)member->thread->wait
                                                           : (gpointer)member);
    return g_hash_table_size(futures);
}

/* The threads that could be doing what others wait for. */
struct help {
    unsigned workers;
    bool any_full;
};

static void add_help(struct help *help, const struct pool *pool, unsigned workers)
{
    help->workers += workers;
    help->any_full |= workers > 0 && workers == pool->subject->members->len;
}

/* Were the awaited tasks elsewhere, each would have a worker there, or that pool would be full. */
static bool suffices(struct help help, const struct pool *pool)
{
    return help.any_full || help.workers >= awaited_futures(pool, help.workers + 1);
}

static void judge_help(struct diagnosis *diagnosis)
{
    struct help any = {};
    struct help with_tasks = {};
    FOR_EACH (const struct pool, pool, diagnosis->pools) {
        unsigned working = count_workers(pool, is_working);
        add_help(&any, pool, working);
        add_help(&with_tasks, pool, count_workers(pool, could_run_awaited_task));
        // The awaited tasks may be queued behind others. One busy thread is too common to say so.
        with_tasks.any_full |= working > 1 && working == pool->subject->members->len &&
                               subject_number(pool->subject, FACT_POOL_TAKES_TASKS) > 0;
    }
    FOR_EACH (const struct pool, pool, diagnosis->pools) {
        unsigned waiters = pool->activities[ACTIVITY_FUTURE];
        set_flag(pool->subject, FACT_POOL_HELPED,
                 waiters > 0 && suffices(any, pool) &&
                     (count_workers(pool, awaits_task) < waiters || suffices(with_tasks, pool)));
    }
}

static bool keeps_idle_threads(const struct pool *pool)
{
    return pool && pool->executor && pool->executor->core > 0 &&
           pool->executor->core_times_out != TRI_YES;
}

static void judge_exit(struct diagnosis *diagnosis)
{
    g_autoptr(GHashTable) keepers = address_table_new(nullptr);
    bool wants_exit = false;
    bool has_work = false;
    FOR_EACH (const struct thread, thread, diagnosis->snapshot->threads) {
        const struct member *member = member_of(diagnosis, thread);
        if (thread->daemon || thread->internal || thread->is_virtual)
            continue;
        const struct thread_entry *entry =
            member->pool ? nullptr : catalog_thread(diagnosis->catalog, thread->name);
        if (entry && entry->awaits_exit == TRI_YES)
            wants_exit = true;
        else if (member->activity != ACTIVITY_IDLE || !member->pool || !member->pool->executor ||
                 member->pool->executor->deferred > 0)
            has_work = true;
        else if (keeps_idle_threads(member->pool))
            g_hash_table_add(keepers, member->pool);
    }
    FOR_EACH (const struct pool, pool, diagnosis->pools)
        set_flag(pool->subject, FACT_POOL_BLOCKS_EXIT,
                 wants_exit && !has_work && g_hash_table_contains(keepers, pool));
}

static void count_submitters(struct diagnosis *diagnosis)
{
    g_autoptr(GHashTable) by_pool = address_table_new((GDestroyNotify)g_ptr_array_unref);
    FOR_EACH (const struct thread, thread, diagnosis->snapshot->threads)
        if (thread->rejected_by && member_of(diagnosis, thread)->activity != ACTIVITY_RUNNING)
            g_ptr_array_add(list_at(by_pool, diagnosis->pool_of[thread->rejected_by->index]),
                            (gpointer)thread);
    FOR_EACH (const struct pool, pool, diagnosis->pools) {
        const GPtrArray *waiting = g_hash_table_lookup(by_pool, pool);
        set_count(pool->subject, FACT_POOL_SUBMITTERS_WAITING, waiting ? waiting->len : 0, nullptr);
    }
}

void census_derive(struct diagnosis *diagnosis)
{
    count_siblings(diagnosis);
    judge_help(diagnosis);
    judge_exit(diagnosis);
    count_submitters(diagnosis);
}

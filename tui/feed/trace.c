#include "tui/feed/trace.h"

#include <stdlib.h>
#include <string.h>

#include "base/limits.h"

struct thread_trace {
    uint64_t id;
    enum activity activity;
};

/* Each kind of record starts with its key. */
static int by_key(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left;
    uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static const void *find(GArray *records, uint64_t key)
{
    return records->len ? bsearch(&key, records->data, records->len,
                                  g_array_get_element_size(records), by_key)
                        : nullptr;
}

static enum activity main_activity(const struct pool *pool)
{
    enum activity most = ACTIVITY_RUNNING;
    for (enum activity activity = most; activity < ACTIVITY_IDLE; activity++)
        if (pool->activities[activity] > pool->activities[most])
            most = activity;
    return pool->activities[most] ? most : ACTIVITY_IDLE;
}

struct pool_trace trace_of_pool(const struct pool *pool)
{
    return (struct pool_trace){
        .key = pool->subject->key,
        .queued = (float)subject_number(pool->subject, FACT_POOL_QUEUED),
        .completed_per_s = (float)subject_number(pool->subject, FACT_POOL_COMPLETED_PER_S),
        .busy = pool->subject->members->len - pool->activities[ACTIVITY_IDLE],
        .dormant = subject_number(pool->subject, FACT_POOL_STANDING_RATIO) >= 1,
        .activity = main_activity(pool),
    };
}

static GArray *trace_pools(const struct diagnosis *diagnosis)
{
    GArray *pools =
        g_array_sized_new(FALSE, FALSE, sizeof(struct pool_trace), diagnosis->pools->len);
    FOR_EACH (const struct pool, pool, diagnosis->pools) {
        struct pool_trace point = trace_of_pool(pool);
        g_array_append_val(pools, point);
    }
    g_array_sort(pools, by_key);
    return pools;
}

static GArray *trace_threads(const struct diagnosis *diagnosis)
{
    GArray *threads = ARRAY_OF(struct thread_trace);
    unsigned virtual_threads = 0;
    FOR_EACH (const struct thread, thread, diagnosis->snapshot->threads) {
        if (thread->is_virtual && virtual_threads++ >= MAX_LISTED_VIRTUAL_THREADS)
            continue;
        struct thread_trace point = {thread->id, member_of(diagnosis, thread)->activity};
        g_array_append_val(threads, point);
    }
    g_array_sort(threads, by_key);
    return threads;
}

void trace_init(struct trace *trace, const struct diagnosis *diagnosis, const struct trace *before)
{
    g_autoptr(GArray) threads = trace_threads(diagnosis);
    g_autoptr(GArray) ids = g_array_sized_new(FALSE, FALSE, sizeof(uint64_t), threads->len + 1);
    trace->pools = trace_pools(diagnosis);
    trace->activities = g_malloc(threads->len);
    FOR_EACH_VALUE (const struct thread_trace, thread, threads) {
        trace->activities[ids->len] = (uint8_t)thread->activity;
        g_array_append_val(ids, thread->id);
    }
    size_t id_bytes = ids->len * sizeof(uint64_t);
    bool same = before && before->thread_ids->len == ids->len &&
                memcmp(before->thread_ids->data, ids->data, id_bytes) == 0;
    trace->thread_ids = g_array_ref(same ? before->thread_ids : ids);
    // A GArray rounds its room up to a power of two.
    trace->bytes =
        ids->len + 2 * ((same ? 0 : id_bytes) + trace->pools->len * sizeof(struct pool_trace));
}

void trace_clear(struct trace *trace)
{
    g_array_unref(trace->pools);
    g_array_unref(trace->thread_ids);
    g_free(trace->activities);
}

const struct pool_trace *trace_pool(const struct trace *trace, uint64_t key)
{
    return find(trace->pools, key);
}

enum activity trace_thread(const struct trace *trace, uint64_t id)
{
    const uint64_t *found = find(trace->thread_ids, id);
    if (!found)
        return ACTIVITIES;
    return trace->activities[found - &g_array_index(trace->thread_ids, uint64_t, 0)];
}

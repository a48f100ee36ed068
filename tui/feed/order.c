/* Healthy pools go by what they did lately, then by name. Otherwise they would change places with
 * every sample. */
#include "tui/feed/order.h"

#include <string.h>

#include "tui/feed/history.h"

enum {
    LATELY_SAMPLES = 15,
};

enum standing {
    STANDING_TROUBLED,
    STANDING_BACKLOGGED,
    STANDING_WORKING,
    STANDING_IDLE,
    STANDINGS,
};

static enum standing standing_at(struct pool_trace point)
{
    if (point.queued > 0)
        return STANDING_BACKLOGGED;
    return (point.busy > 0 && !point.dormant) || point.completed_per_s > 0 ? STANDING_WORKING
                                                                           : STANDING_IDLE;
}

static enum standing standing_of(const struct pool *pool, const GPtrArray *entries)
{
    if (pool->severity > SEVERITY_INFO)
        return STANDING_TROUBLED;
    enum standing standing = standing_at(trace_of_pool(pool));
    for (unsigned at = entries->len - MIN(entries->len, LATELY_SAMPLES); at < entries->len; at++) {
        const struct entry *entry = entries->pdata[at];
        const struct pool_trace *point = trace_pool(&entry->trace, pool->subject->key);
        if (point)
            standing = MIN(standing, standing_at(*point));
    }
    return standing;
}

static int by_name(const void *left, const void *right)
{
    const struct pool *a = *(const void *const *)left;
    const struct pool *b = *(const void *const *)right;
    return strverscmp(a->name, b->name) ?: strverscmp(a->id, b->id);
}

GPtrArray *order_pools(struct arena *arena, const struct diagnosis *diagnosis,
                       const GPtrArray *entries)
{
    GPtrArray *lists[STANDINGS];
    for (enum standing standing = 0; standing < STANDINGS; standing++)
        lists[standing] = arena_list(arena);
    FOR_EACH (struct pool, pool, diagnosis->pools)
        g_ptr_array_add(lists[standing_of(pool, entries)], pool);
    for (enum standing standing = STANDING_BACKLOGGED; standing < STANDINGS; standing++) {
        g_ptr_array_sort(lists[standing], by_name);
        g_ptr_array_extend(lists[STANDING_TROUBLED], lists[standing], nullptr, nullptr);
    }
    return lists[STANDING_TROUBLED];
}

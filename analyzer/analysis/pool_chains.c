/* Pools that are busy only because they wait for another one, which is then the cause. */
#include "analysis/state.h"
#include "base/tally.h"

enum {
    MAX_STAGES = 8,
    MAX_POOL_CHAIN = 16,
};

/* The pool that runs or has queued the task which @member waits for; or nullptr. */
static const struct pool *producer_of(const struct diagnosis *diagnosis,
                                      const struct member *member)
{
    const struct wait *wait = member->activity == ACTIVITY_FUTURE ? member->thread->wait : nullptr;
    for (unsigned stage = 0; wait && wait->edges->len > 0 && stage < MAX_STAGES; stage++) {
        const struct wait_edge *edge = &g_array_index(wait->edges, struct wait_edge, 0);
        if (edge->executor)
            return diagnosis->pool_of[edge->executor->index];
        if (edge->thread)
            return member_of(diagnosis, edge->thread)->pool;
        wait = edge->wait;
    }
    return nullptr;
}

static const struct pool *awaited_by(const struct diagnosis *diagnosis, const struct pool *pool)
{
    const GPtrArray *workers = pool->subject->members;
    if (2 * pool->activities[ACTIVITY_FUTURE] <= workers->len)
        return nullptr;
    g_autoptr(Tally) producers = tally_new();
    FOR_EACH (const struct member, member, workers)
        tally_add(producers, producer_of(diagnosis, member), 1);
    struct tally_entry most = tally_top(producers);
    const struct pool *other = most.item;
    return other && other != pool && 2 * most.count > workers->len &&
                   subject_number(other->subject, FACT_POOL_FULL) > 0
               ? other
               : nullptr;
}

static int steps_from_cause(const struct subject *subject)
{
    int steps = 0;
    for (const struct pool *pool = subject->pool->awaited; pool && steps < MAX_POOL_CHAIN;
         pool = pool->awaited)
        steps++;
    return steps;
}

static int cause_first(const void *left, const void *right)
{
    return steps_from_cause(*(struct subject *const *)left) -
           steps_from_cause(*(struct subject *const *)right);
}

void pool_chains_derive(struct diagnosis *diagnosis)
{
    FOR_EACH (struct pool, pool, diagnosis->pools) {
        pool->awaited = awaited_by(diagnosis, pool);
        set_text(pool->subject, FACT_POOL_AWAITED_POOL,
                 pool->awaited ? pool->awaited->name : nullptr,
                 diagnosis->snapshot->waits_unread ?: "its workers wait for no such pool");
    }
    // The findings of one rule come in the order of their subjects.
    g_ptr_array_sort(diagnosis->subjects[SCOPE_POOL], cause_first);
}

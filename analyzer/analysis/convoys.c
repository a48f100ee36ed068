/* The threads that queue behind each lock, followed to the holder that is not itself in a queue. */
#include "analysis/state.h"
#include "base/tally.h"

enum {
    MAX_HOLDER_CHAIN = 64,
};

static bool is_lock(const struct wait *wait)
{
    return wait && (wait->kind == WAIT_LOCK || wait->kind == WAIT_CLASS_INIT);
}

static const struct member *holder_of(const struct diagnosis *diagnosis, const struct wait *lock)
{
    FOR_EACH_VALUE (const struct wait_edge, edge, lock->edges)
        if (edge->thread)
            return member_of(diagnosis, edge->thread);
    return nullptr;
}

static const struct wait *root_lock(const struct diagnosis *diagnosis, const struct wait *lock)
{
    for (unsigned step = 0; step < MAX_HOLDER_CHAIN; step++) {
        const struct member *holder = holder_of(diagnosis, lock);
        if (!holder || holder->on_cycle || !is_lock(holder->thread->wait))
            break;
        lock = holder->thread->wait;
    }
    return lock;
}

static bool counts_as_pool(const struct pool *pool)
{
    return pool && (pool->executor || pool->subject->members->len > 1 ||
                    ((const struct member *)pool->members->pdata[0])->traits->loop_kind);
}

/* Workers that take turns to wait for work queue on a lock too. */
static bool follows_leader(const struct member *waiter, const struct member *holder)
{
    return holder && holder->pool == waiter->pool &&
           (holder->standing || holder->activity == ACTIVITY_SUPPORT);
}

static void add_convoy(struct diagnosis *diagnosis, const struct wait *lock, GPtrArray *waiters)
{
    const struct member *holder = holder_of(diagnosis, lock);
    g_autoptr(Tally) pools = tally_new();
    FOR_EACH (const struct member, waiter, waiters)
        if (counts_as_pool(waiter->pool) && !follows_leader(waiter, holder))
            tally_add(pools, waiter->pool, 1);
    struct pool *worst = nullptr;
    double share = 0;
    FOR_EACH_VALUE (const struct tally_entry, entry, pools->entries) {
        struct pool *pool = (struct pool *)entry->item;
        double held_up =
            ratio_of(entry->count + (holder && holder->pool == pool), pool->subject->members->len);
        if (held_up > share) {
            share = held_up;
            worst = pool;
        }
    }
    if (!worst)
        return;
    uint64_t key = hash_mix(worst->subject->key, from_key(lock->type));
    struct subject *group = subject_new(diagnosis, SCOPE_GROUP, key, worst->name);
    g_ptr_array_extend(group->members, waiters, nullptr, nullptr);
    group->pool = worst;
    subject_blame(diagnosis, group, holder ? holder->pool : nullptr);
    set_text(group, FACT_GROUP_KIND, "convoy", nullptr);
    set_text(group, FACT_GROUP_NAME, worst->name, nullptr);
    set_count(group, FACT_GROUP_THREADS, waiters->len, nullptr);
    set_number(group, FACT_GROUP_POOL_RATIO, share, nullptr);
    set_text(group, FACT_GROUP_LOCK, type_short_name(lock->type), nullptr);
    set_text(group, FACT_GROUP_HOLDER, holder ? thread_label(holder->thread) : nullptr,
             "the lock's owner is not recorded");
    set_tristate(group, FACT_GROUP_MOTIONLESS, members_motionless(waiters),
                 "needs samples that show CPU time");
}

void convoys_derive(struct diagnosis *diagnosis)
{
    const struct snapshot *snapshot = diagnosis->snapshot;
    g_autoptr(GHashTable) by_lock = address_table_new((GDestroyNotify)g_ptr_array_unref);
    FOR_EACH_MEMBER (member, diagnosis)
        if (member->activity == ACTIVITY_LOCK && is_lock(member->thread->wait) && !member->on_cycle)
            g_ptr_array_add(list_at(by_lock, root_lock(diagnosis, member->thread->wait)), member);
    FOR_EACH (const struct wait, wait, snapshot->waits) {
        GPtrArray *waiters = g_hash_table_lookup(by_lock, wait);
        if (waiters && !wait->owner_died)
            add_convoy(diagnosis, wait, waiters);
    }
}

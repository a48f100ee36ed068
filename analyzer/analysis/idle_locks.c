#include "analysis/idle_locks.h"

static bool is_native(const struct member *member)
{
    return member->traits->own && member->traits->own->module;
}

static const struct member *holder_of(const struct diagnosis *diagnosis,
                                      const struct member *waiter)
{
    const struct wait *lock = waiter->thread->wait;
    const struct thread *holder =
        lock && lock->edges->len ? g_array_index(lock->edges, struct wait_edge, 0).thread : nullptr;
    return holder ? member_of(diagnosis, holder) : nullptr;
}

/* All the closures of one function have one name, so the thread's name must tell them apart. */
static gpointer place_of(const struct member *member)
{
    uint64_t place = from_key(member->traits->own->function);
    for (const char *at = member->thread->name; *at; at++)
        place = g_ascii_isdigit(*at) ? place : hash_mix(place, (uint8_t)*at);
    return as_key(place);
}

/*
 * Workers that share a channel or a listening socket take turns under a lock, and the one whose
 * turn it is waits for work in the same function.
 */
static void find_followers(struct diagnosis *diagnosis, const GPtrArray *waiters)
{
    g_autoptr(GHashTable) leaders = address_table_new(nullptr);
    FOR_EACH (const struct thread, thread, diagnosis->snapshot->threads) {
        const struct member *member = member_of(diagnosis, thread);
        if (member->standing && is_native(member))
            g_hash_table_add(leaders, place_of(member));
    }
    FOR_EACH (struct member, waiter, waiters) {
        const struct member *holder = holder_of(diagnosis, waiter);
        if (g_hash_table_contains(leaders, place_of(waiter)) && (!holder || holder->standing))
            waiter->activity = ACTIVITY_IDLE;
    }
}

static uint64_t count_up(GHashTable *counts, const void *key, unsigned step)
{
    uint64_t count = from_key(g_hash_table_lookup(counts, key)) + step;
    g_hash_table_insert(counts, (gpointer)key, as_key(count));
    return count;
}

/* A thread can park its helpers by holding one lock for each, which each takes in its main loop. */
static void find_parked(struct diagnosis *diagnosis, const GPtrArray *waiters)
{
    g_autoptr(GHashTable) counts = address_table_new(nullptr);
    g_autoptr(GPtrArray) gated = g_ptr_array_new();
    FOR_EACH (const struct member, waiter, waiters)
        count_up(counts, waiter->thread->wait, 1);
    FOR_EACH (struct member, waiter, waiters) {
        const struct member *holder = holder_of(diagnosis, waiter);
        if (holder && holder->activity != ACTIVITY_LOCK && waiter->traits->own_depth == 1 &&
            !(holder->traits->entry &&
              holder->traits->entry->function == waiter->traits->own->function) &&
            count_up(counts, waiter->thread->wait, 0) == 1) {
            count_up(counts, holder, 1);
            g_ptr_array_add(gated, waiter);
        }
    }
    FOR_EACH (struct member, waiter, gated)
        if (count_up(counts, holder_of(diagnosis, waiter), 0) > 1)
            waiter->activity = ACTIVITY_IDLE;
}

/* Subtasks would give each thread a future of its own. One that they all poll asks them to end. */
static void find_tickers(struct diagnosis *diagnosis)
{
    g_autoptr(GHashTable) counts = address_table_new(nullptr);
    g_autoptr(GPtrArray) polling = g_ptr_array_new();
    FOR_EACH_MEMBER (member, diagnosis) {
        if (member->activity == ACTIVITY_FUTURE && is_native(member) && member->thread->wait &&
            member->thread->wait_timed && !member_has_tag(member, TAG_DISPATCHER)) {
            count_up(counts, member->thread->wait, 1);
            g_ptr_array_add(polling, member);
        }
    }
    FOR_EACH (struct member, member, polling)
        if (count_up(counts, member->thread->wait, 0) > 1)
            member->activity = ACTIVITY_IDLE;
}

void idle_locks_find(struct diagnosis *diagnosis)
{
    find_tickers(diagnosis);
    g_autoptr(GPtrArray) waiters = g_ptr_array_new();
    FOR_EACH_MEMBER (member, diagnosis)
        if (member->activity == ACTIVITY_LOCK && is_native(member) &&
            !(member->thread->wait && member->thread->wait->owner_died))
            g_ptr_array_add(waiters, member);
    if (waiters->len == 0)
        return;
    find_followers(diagnosis, waiters);
    find_parked(diagnosis, waiters);
}

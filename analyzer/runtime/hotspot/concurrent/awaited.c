#include "runtime/hotspot/concurrent/awaited.h"

void awaited_free(struct awaited *awaited)
{
    g_clear_pointer(&awaited->guesses, g_array_unref);
    g_clear_pointer(&awaited->waiter_types, g_ptr_array_unref);
    g_free(awaited);
}

/* Objects are aligned, which leaves the low bits free. */
static gpointer key_of(oop object, enum aspect aspect)
{
    return as_key(object | aspect);
}

struct awaited *awaited_find(const struct waiting *waiting, oop object, enum aspect aspect)
{
    return object % WORD_BYTES ? nullptr
                               : g_hash_table_lookup(waiting->by_object, key_of(object, aspect));
}

struct awaited *awaited_add(struct waiting *waiting, oop object, enum aspect aspect,
                            enum wait_kind kind, const char *type)
{
    if (waiting->all->len == MAX_WAIT_NODES || !type)
        return nullptr;
    struct awaited *awaited = g_new0(struct awaited, 1);
    awaited->object = object;
    awaited->wait = snapshot_add_wait(waiting->survey->reading->snapshot, kind, type);
    g_ptr_array_add(waiting->all, awaited);
    g_hash_table_insert(waiting->by_object, key_of(object, aspect), awaited);
    return awaited;
}

void awaited_prove(struct waiting *waiting, struct awaited *awaited, struct wait_edge edge)
{
    struct wait *wait = awaited->wait;
    waiting->open_futures -= !awaited->produced && awaited->has_waiter && wait->kind == WAIT_FUTURE;
    awaited->produced = true;
    edge.certain = true;
    // Leaving out one of several that must all happen only errs towards progress.
    if (wait->edges->len < MAX_WAIT_EDGES || !wait->needs_all)
        wait_add_edge(wait, edge);
}

void awaited_guess(struct awaited *awaited, struct guess guess)
{
    if (!awaited->guesses)
        awaited->guesses = ARRAY_OF(struct guess);
    GArray *guesses = awaited->guesses;
    const struct wait_edge *last =
        guesses->len ? &g_array_index(guesses, struct guess, guesses->len - 1).edge : nullptr;
    bool repeats = last && last->thread == guess.edge.thread &&
                   last->executor == guess.edge.executor && last->wait == guess.edge.wait;
    if (!repeats && guesses->len <= MAX_WAIT_EDGES)
        g_array_append_val(guesses, guess);
}

bool awaited_by_task(const struct awaited *awaited, const struct klass *task)
{
    return task && awaited->waiter_types && g_ptr_array_find(awaited->waiter_types, task, nullptr);
}

/*
 * A queued task of a waiter's own type will most likely wait too, as at a starting gate. The
 * exception is a meeting point, which needs exactly the tasks that have not arrived.
 */
static bool needs_peers(const struct waiting *waiting, const struct awaited *awaited)
{
    int64_t missing = heap_is(waiting->heap, awaited->object, IS_LATCH)
                          ? heap_int(waiting->heap, awaited->object, "state", 0)
                          : 0;
    return awaited->queued_peers > 0 &&
           (awaited->peers_produce || (missing > 1 && missing == awaited->queued_peers));
}

void awaited_settle(const struct waiting *waiting, struct awaited *awaited)
{
    struct wait *wait = awaited->wait;
    if (awaited->produced) {
        wait->has_timeout |= awaited->has_timer;
        return;
    }
    if (needs_peers(waiting, awaited))
        awaited_guess(awaited, (struct guess){.edge = awaited->peer});
    // What a great many refer to is part of the scenery.
    if (!awaited->guesses || awaited->remote || awaited->guesses->len > MAX_WAIT_EDGES)
        return;
    wait->needs_all = false;
    // A waiter's like that is held up elsewhere, as by the waiter's lock, is on its way to wait
    // too.
    FOR_EACH_VALUE (const struct guess, guess, awaited->guesses)
        if (!awaited_by_task(awaited, guess->task) || !guess->edge.thread->wait)
            wait_add_edge(wait, guess->edge);
}

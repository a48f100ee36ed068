#include "runtime/hotspot/concurrent/unmounted.h"

#include "runtime/hotspot/concurrent/lore.h"
#include "runtime/hotspot/virtual/containers.h"
#include "runtime/hotspot/virtual/continuation.h"

enum rank {
    RANK_ON_CARRIER,
    RANK_EARLY_LOCK, /* among the first with its stack */
    RANK_EARLY,
    RANK_SHARED,
    RANK_OWN, /* it most likely has something of its own to wait for */
    RANKS,
};

enum {
    EARLY_THREADS = 64,
    WAITER_WORDS = 8,
};

struct suspect {
    struct java_thread *thread;
    uint64_t fingerprint;
};

static enum rank rank_of(const struct survey *survey, const struct java_thread *thread,
                         GHashTable *counts)
{
    if (thread->platform || thread->thread->executor)
        return RANK_ON_CARRIER;
    const struct shape *shape = thread_shape(survey, thread->thread);
    uint64_t count = from_key(g_hash_table_lookup(counts, shape));
    if (count >= EARLY_THREADS)
        return shape->future || (shape->awaits_condition && !shape->resource) ? RANK_OWN
                                                                              : RANK_SHARED;
    g_hash_table_insert(counts, (gpointer)shape, as_key(count + 1));
    return thread->pause == PAUSE_MONITOR_ENTER || tag_set_has(&shape->waits, TAG_LOCK_WAIT)
               ? RANK_EARLY_LOCK
               : RANK_EARLY;
}

GPtrArray *waiters_by_rank(const struct survey *survey)
{
    g_autoptr(GHashTable) counts = address_table_new(nullptr);
    GPtrArray *ranks[RANKS];
    for (size_t i = 0; i < RANKS; i++)
        ranks[i] = g_ptr_array_new();
    FOR_EACH_VALUE (struct java_thread, thread, survey->reading->threads)
        if (thread->pause != PAUSE_NONE)
            g_ptr_array_add(ranks[rank_of(survey, thread, counts)], thread);
    for (size_t i = 1; i < RANKS; i++)
        g_ptr_array_extend_and_steal(ranks[0], ranks[i]);
    return ranks[0];
}

/* The tables do not describe an ObjectWaiter. Its monitor follows the handle of its thread. */
remote_addr unmounted_monitor(const struct waiting *waiting, struct java_thread *thread)
{
    struct heap *heap = waiting->heap;
    oop object = thread_object(waiting->survey->reading, thread);
    remote_addr waiter = (remote_addr)heap_int(heap, object, "objectWaiter", 0);
    for (uint64_t i = 0; waiter && i < WAITER_WORDS; i++)
        if (heap_load_vm_field(heap, waiter + i * WORD_BYTES, true) == object)
            return memory_word(heap->memory, waiter + (i + 1) * WORD_BYTES);
    return 0;
}

static oop chunk_of(const struct reading *reading, struct java_thread *thread)
{
    return heap_ref(reading->heap, continuation_of(reading, thread_object(reading, thread)),
                    "tail");
}

void unmounted_index_locks(const struct waiting *waiting, GHashTable *by_lock)
{
    const struct reading *reading = waiting->survey->reading;
    FOR_EACH_VALUE (struct java_thread, thread, reading->threads) {
        oop chunk = thread->holds_locks ? chunk_of(reading, thread) : 0;
        for (unsigned i = 0; i < continuation_lock_count(waiting->heap, chunk); i++)
            g_hash_table_insert(by_lock, as_key(continuation_lock(waiting->heap, chunk, i)),
                                thread);
    }
}

/* Any one subtask may end the scope, and so may a time-out that cannot be seen from here. */
struct awaited *scope_await(struct waiting *waiting, struct java_thread *owner)
{
    struct heap *heap = waiting->heap;
    const struct reading *reading = waiting->survey->reading;
    oop scope = heap_ref(heap, thread_object(reading, owner), "headStackableScopes");
    if (!heap_ref(heap, scope, "flock"))
        return nullptr;
    g_autoptr(GArray) subtasks = containers_members(heap, scope);
    struct awaited *awaited =
        awaited_add(waiting, scope, ASPECT_END, WAIT_JOIN,
                    vm_intern(heap->vm, "java.util.concurrent.StructuredTaskScope"));
    FOR_EACH_VALUE (const struct listed, subtask, subtasks)
        if (!reading_find_object(reading, subtask->object))
            return awaited;
    FOR_EACH_VALUE (const struct listed, subtask, subtasks)
        if (awaited)
            awaited_guess(
                awaited, (struct guess){.edge.thread =
                                            reading_find_object(reading, subtask->object)->thread});
    return awaited;
}

static uint64_t fingerprint_of(const struct reading *reading, struct java_thread *thread)
{
    oop object = thread_object(reading, thread);
    if (!object || heap_ref(reading->heap, object, "carrierThread"))
        return 0;
    return hash_mix(continuation_fingerprint(reading->heap, chunk_of(reading, thread)),
                    (uint64_t)heap_int(reading->heap, object, "state", 0));
}

static void suspect(const struct reading *reading, GHashTable *seen, GArray *suspects,
                    const struct thread *thread)
{
    if (!thread || !thread->is_virtual || thread->carrier)
        return;
    bool may_be_stuck = thread->state == THREAD_RUNNABLE ||
                        (thread->wait && !thread->wait_timed && thread->wait->edges->len > 0);
    if (may_be_stuck && g_hash_table_add(seen, (gpointer)thread))
        g_array_append_vals(suspects, &(struct suspect){reading_thread(reading, thread->index), 0},
                            1);
}

GArray *suspects_mark(const struct waiting *waiting)
{
    const struct reading *reading = waiting->survey->reading;
    if (reading->threads->len == reading->platform_count || !reading->plan->diagnose ||
        target_is_core(reading->vm->target))
        return nullptr;
    g_autoptr(GHashTable) seen = address_table_new(nullptr);
    g_autoptr(GArray) suspects = ARRAY_OF(struct suspect);
    FOR_EACH (const struct awaited, awaited, waiting->all)
        FOR_EACH_VALUE (const struct wait_edge, edge, awaited->wait->edges)
            suspect(reading, seen, suspects, edge->certain ? edge->thread : nullptr);
    FOR_EACH (const struct pool, pool, waiting->survey->pools)
        FOR_EACH_VALUE (const unsigned, index, pool->workers)
            suspect(reading, seen, suspects, reading_thread(reading, *index)->thread);
    if (suspects->len == 0)
        return nullptr;
    FOR_EACH_VALUE (struct suspect, marked, suspects)
        marked->fingerprint = fingerprint_of(reading, marked->thread);
    memory_forget(reading->heap->memory);
    return g_steal_pointer(&suspects);
}

void suspects_confirm(const struct survey *survey, GArray *suspects)
{
    memory_forget(survey->heap->memory);
    FOR_EACH_VALUE (const struct suspect, marked, suspects)
        marked->thread->thread->still =
            marked->fingerprint &&
            marked->fingerprint == fingerprint_of(survey->reading, marked->thread);
    g_array_unref(suspects);
}

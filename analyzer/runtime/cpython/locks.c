/* Which lock a thread is blocked on, and who holds it. */
#include <string.h>

#include "runtime/cpython/relations.h"

/* Words after the header of _thread.lock and _thread.RLock. */
enum {
    LOCK_SEMAPHORE = 0,
    LOCK_OWNER = 1,
};

static bool is_lock(struct objects *objects, remote_addr object)
{
    enum shape shape = shape_of(objects, object);
    return shape == SHAPE_LOCK || shape == SHAPE_OWNED_LOCK;
}

static remote_addr receiver_of(struct objects *objects, remote_addr object)
{
    return shape_of(objects, object) == SHAPE_BUILTIN
               ? word_of(objects, object, objects->layout->builtin_self)
               : object;
}

remote_addr python_awaited_lock(struct objects *objects, const struct python_thread *thread)
{
    if (!thread->futex)
        return 0;
    // A PyMutex parks its waiter on a semaphore that follows the mutex's address in a record.
    remote_addr parked_on =
        field_at(word_of(objects, thread->futex, -WORD), -objects->layout->object_head);
    if (objects->layout->thread_local_key != ABSENT && is_lock(objects, parked_on))
        return parked_on;
    // An older lock points at its semaphore. Dead slots do no harm, since that identifies it.
    struct frame_slots slots = frame_slots(objects, frame_at(thread, 0));
    for (unsigned i = 0; i < slots.count; i++) {
        remote_addr lock = receiver_of(objects, frame_slot(objects, &slots, i));
        if (is_lock(objects, lock) && body_word(objects, lock, LOCK_SEMAPHORE) == thread->futex)
            return lock;
    }
    return 0;
}

/* An owner that is not in the sample has ended, unless it has only just begun. */
static bool has_died(struct relations *relations, remote_addr lock, uint64_t owner)
{
    struct cpython *python = relations->reading->python;
    bool records_readable = false;
    FOR_EACH (const struct python_thread, thread, relations->reading->threads)
        records_readable = records_readable || thread_record_tid(python->target, thread->ident);
    return records_readable && !relations->reading->snapshot->incomplete &&
           !thread_record_tid(python->target, owner) &&
           body_word(glimpse_anew(python), lock, LOCK_OWNER) == owner;
}

static void link_owner(struct relations *relations, remote_addr lock, struct wait *wait)
{
    uint64_t ident = body_word(relations->objects, lock, LOCK_OWNER);
    const struct python_thread *owner =
        g_hash_table_lookup(relations->reading->by_ident, as_key(ident));
    // An owner never waits for its own RLock: it has been given it since its stack was read.
    if (owner && owner->thread->wait != wait)
        wait_add_edge(wait, (struct wait_edge){.thread = owner->thread, .certain = true});
    else if (!owner && ident)
        wait->owner_died = has_died(relations, lock, ident);
}

/* A `with` keeps the bound __exit__ on the value stack; from 3.14, the method and the object. */
static remote_addr entered_at(struct objects *objects, const struct frame_slots *slots,
                              unsigned index)
{
    char name[sizeof "__exit__ "];
    remote_addr kept = frame_slot(objects, slots, index);
    enum shape shape = shape_of(objects, kept);
    if (shape == SHAPE_METHOD_DESCRIPTOR && index + 1 < slots->kept_until)
        return frame_slot(objects, slots, index + 1);
    if (shape != SHAPE_BUILTIN)
        return 0;
    remote_addr definition = word_of(objects, kept, objects->layout->builtin_definition);
    memory_string(objects->memory, word_of(objects, definition, 0), name, sizeof name);
    return strcmp(name, "__exit__") == 0 ? receiver_of(objects, kept) : 0;
}

/*
 * A plain Lock has no owner, and any thread may release it. A thread inside a `with` on it is the
 * likely holder, unless it is in Condition.wait(), which may have let go.
 */
static void link_enterers(struct relations *relations, const struct python_thread *thread)
{
    struct objects *objects = relations->objects;
    const struct wait *own = thread->thread->wait;
    remote_addr released = 0;
    if (own && own->kind != WAIT_LOCK && thread->frames->len > 0)
        released =
            attribute_get(objects, frame_variable(objects, frame_at(thread, 0), "self"), "_lock");
    FOR_EACH_VALUE (const struct python_frame, frame, thread->frames) {
        struct frame_slots slots = frame_slots(objects, frame);
        for (unsigned i = slots.kept_from; i < slots.kept_until; i++) {
            remote_addr lock = entered_at(objects, &slots, i);
            struct wait *wait = g_hash_table_lookup(relations->waits, as_key(lock));
            if (wait && lock != released && shape_of(objects, lock) == SHAPE_LOCK)
                wait_add_edge(wait, (struct wait_edge){.thread = thread->thread});
        }
    }
}

void python_find_holders(struct relations *relations, const GArray *locks)
{
    struct python_reading *reading = relations->reading;
    bool ownerless = false;
    FOR_EACH_VALUE (const remote_addr, lock, locks) {
        if (shape_of(relations->objects, *lock) == SHAPE_OWNED_LOCK)
            link_owner(relations, *lock, g_hash_table_lookup(relations->waits, as_key(*lock)));
        else
            ownerless = true;
    }
    FOR_EACH (const struct python_thread, thread, reading->threads)
        if (ownerless && thread->at_rest && reading->plan->diagnose)
            link_enterers(relations, thread);
    // Two holders are two moments, and one that has run since may have been neither.
    FOR_EACH_VALUE (const remote_addr, lock, locks) {
        struct wait *wait = g_hash_table_lookup(relations->waits, as_key(*lock));
        const struct wait_edge *edge = (const void *)wait->edges->data;
        if (wait->edges->len > 1 ||
            (wait->edges->len == 1 && !edge->certain &&
             !python_thread_rests(reading->python, reading->threads->pdata[edge->thread->index])))
            g_array_set_size(wait->edges, 0);
    }
}

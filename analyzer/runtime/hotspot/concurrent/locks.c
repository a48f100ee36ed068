#include "runtime/hotspot/concurrent/locks.h"

#include <string.h>

#include "runtime/hotspot/concurrent/lore.h"
#include "runtime/hotspot/virtual/continuation.h"

enum {
    STATUS_TERMINATED = 0x2,
    MAX_PROBES = 64,
};

static bool is_from_jdk(const char *type)
{
    return g_str_has_prefix(type, "java.util.concurrent.");
}

/* People know a lock by its class, not by the synchronizer inside. */
static const char *public_type(struct heap *heap, oop sync)
{
    const char *type = heap_type(heap, sync);
    return is_from_jdk(type) ? names_take(heap->vm->names, g_strndup(type, strcspn(type, "$")))
                             : type;
}

/* The owner may have let go, and ended, since the page with the lock was read. */
static bool is_unchanged(struct heap *heap, oop object, const char *name)
{
    const struct field *field = heap_field(heap, object, name);
    uint64_t now = 0;
    return target_read(heap->vm->target, object + field->offset, &now, heap->reference_bytes) &&
           now == memory_uint(heap->memory, object + field->offset, heap->reference_bytes);
}

static bool has_ended(const struct reading *reading, oop thread)
{
    struct heap *heap = reading->heap;
    if (!heap_is(heap, thread, IS_VIRTUAL_THREAD))
        return heap_int(heap, thread_holder(heap, thread), "threadStatus", 0) & STATUS_TERMINATED;
    return heap_int(heap, continuation_of(reading, thread), "done", 0);
}

static void add_holder(struct waiting *waiting, struct awaited *lock, const char *field)
{
    struct heap *heap = waiting->heap;
    oop object = heap_ref(heap, lock->object, field);
    const struct java_thread *holder = reading_find_object(waiting->survey->reading, object);
    if (holder) {
        awaited_prove(waiting, lock, (struct wait_edge){.thread = holder->thread});
    } else if (has_ended(waiting->survey->reading, object) &&
               is_unchanged(heap, lock->object, field)) {
        const char *name = heap_name(heap, heap_ref(heap, object, "name"));
        lock->wait->owner_died = true;
        lock->wait->name = name && *name ? name : nullptr;
    }
}

static oop local_value(struct heap *heap, oop thread, oop key)
{
    oop table = heap_ref(heap, heap_ref(heap, thread, "threadLocals"), "table");
    uint32_t slots = heap_length(heap, table);
    uint32_t hash = (uint32_t)heap_int(heap, key, "threadLocalHashCode", 0);
    for (uint32_t i = 0; i < MIN(slots, MAX_PROBES); i++) {
        oop entry = heap_element(heap, table, (hash + i) % slots);
        if (!entry || heap_ref(heap, entry, "referent") == key)
            return heap_ref(heap, entry, "value");
    }
    return 0;
}

/* The lock names its first reader. Each of the others counts its holds in a thread-local. */
static void add_readers(struct waiting *waiting, struct awaited *lock)
{
    struct heap *heap = waiting->heap;
    struct reading *reading = waiting->survey->reading;
    oop key = heap_ref(heap, lock->object, "readHolds");
    lock->wait->needs_all = true;
    add_holder(waiting, lock, "firstReader");
    if (!heap_ref(heap, lock->object, "cachedHoldCounter"))
        return;
    FOR_EACH_VALUE (struct java_thread, thread, reading->threads) {
        if (waiting->reader_probes++ >= MAX_READER_PROBES)
            return;
        if (heap_int(heap, local_value(heap, thread_object(reading, thread), key), "count", 0) > 0)
            awaited_prove(waiting, lock, (struct wait_edge){.thread = thread->thread});
    }
}

static struct awaited *await_lock(struct waiting *waiting, const struct thread *thread, oop sync)
{
    struct heap *heap = waiting->heap;
    oop owner = heap_ref(heap, sync, "exclusiveOwnerThread");
    bool shared = !owner && heap_is(heap, sync, IS_READ_WRITE_LOCK);
    const struct java_thread *holder = reading_find_object(waiting->survey->reading, owner);
    if (holder && holder->thread == thread && is_from_jdk(heap_type(heap, sync)))
        return nullptr;
    struct awaited *lock = awaited_find(waiting, sync, ASPECT_END);
    if (!lock) {
        lock = awaited_add(waiting, sync, ASPECT_END, WAIT_LOCK, public_type(heap, sync));
        if (lock && shared)
            add_readers(waiting, lock);
        else if (lock)
            add_holder(waiting, lock, "exclusiveOwnerThread");
    }
    // Readers wait only because a writer is ahead of them, and get in when it gives up.
    if (lock && shared && thread->state == THREAD_TIMED_WAITING)
        lock->wait->has_timeout = true;
    return lock;
}

struct awaited *locks_await(struct waiting *waiting, const struct java_thread *thread, oop sync)
{
    struct heap *heap = waiting->heap;
    const struct shape *shape = thread_shape(waiting->survey, thread->thread);
    if (tag_set_has(&shape->waits, TAG_LOCK_WAIT) || heap_ref(heap, sync, "exclusiveOwnerThread"))
        return await_lock(waiting, thread->thread, sync);
    bool is_semaphore = heap_is(heap, sync, IS_SEMAPHORE);
    struct awaited *awaited = awaited_find(waiting, sync, ASPECT_EVENT);
    if (awaited)
        return awaited;
    awaited = awaited_add(waiting, sync, ASPECT_EVENT, is_semaphore ? WAIT_SEMAPHORE : WAIT_SIGNAL,
                          public_type(heap, sync));
    int64_t permits = heap_int(heap, sync, "state", 0);
    if (awaited && is_semaphore)
        awaited->wait->free = MAX(permits, 0);
    return awaited;
}

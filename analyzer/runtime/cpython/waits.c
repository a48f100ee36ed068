/* What each blocked thread waits for, from the variables of its innermost frames. */
#include "runtime/cpython/relations.h"

static struct blocking_call find_call(struct relations *relations,
                                      const struct python_thread *thread)
{
    struct cpython *python = relations->reading->python;
    struct objects *objects = relations->objects;
    struct blocking_call call = {.timed = thread->timed};
    FOR_EACH_VALUE (const struct python_frame, frame, thread->frames) {
        const char *name = frame->named->qualified;
        const struct wait_entry *entry = pattern_index_last(python->waits, name);
        const struct resource_entry *resource = pattern_index_last(python->resources, name);
        remote_addr object = resource ? see_through(objects, frame_variable(objects, frame, "self"))
                                      : python_path_object(objects, entry ? entry->object : nullptr,
                                                           FROM_FRAME(frame));
        if (resource && call.entry && is_instance(objects, object, resource->classes))
            return (struct blocking_call){call.entry, frame, object, resource, call.timed};
        if (entry && object) {
            call = (struct blocking_call){entry, frame, object, nullptr, call.timed};
            call.timed |= python_path_object(objects, entry->timeout, FROM_FRAME(frame)) != 0;
        } else if (!call.entry || !catalog_is_library_frame(python->catalog, frame->named)) {
            break;
        }
    }
    return call;
}

/* Returns nullptr if another thread has made the wait already. */
static struct wait *join_wait(struct relations *relations, struct thread *thread,
                              remote_addr object, enum wait_kind kind)
{
    thread->wait = g_hash_table_lookup(relations->waits, as_key(object));
    if (thread->wait)
        return nullptr;
    const struct type *type = type_of(relations->objects, object);
    struct wait *wait = snapshot_add_wait(
        relations->reading->snapshot, kind,
        names_string(relations->reading->python->names, type ? type->name : "object"));
    g_hash_table_insert(relations->waits, as_key(object), wait);
    thread->wait = wait;
    return wait;
}

static void describe_resource(struct relations *relations, const struct blocking_call *call,
                              struct wait *wait)
{
    const struct resource_entry *entry = call->resource;
    struct objects *objects = relations->objects;
    struct origin pool = FROM_OBJECT(call->object);
    g_autofree char *name = text_read(objects, python_path_object(objects, entry->name, pool));
    wait->name =
        names_take(relations->reading->python->names, g_strjoin(" ", entry->kind, name, nullptr));
    wait->size = python_path_count(objects, entry->size, pool);
    wait->free = length_of(objects, python_path_object(objects, entry->items, pool));
    if (wait->size != UNKNOWN && wait->free != UNKNOWN)
        wait->leased = MAX(wait->size - wait->free, 0);
}

/* The object is one future, or a collection of them. */
static void describe_futures(struct relations *relations, const struct blocking_call *call,
                             struct wait *wait)
{
    struct objects *objects = relations->objects;
    struct items futures;
    if (!items_open(objects, call->object, &futures))
        futures.length = 1;
    remote_addr future = futures.left ? items_next(objects, &futures) : call->object;
    const struct type *type = type_of(objects, future);
    if (type)
        wait->type = names_string(relations->reading->python->names, type->name);
    wait->needs_all =
        python_path_count(objects, call->entry->needs_all, FROM_FRAME(call->frame)) > 0;
    g_hash_table_insert(relations->missing, wait, as_key(futures.length));
    for (unsigned i = 0; future && i < MAX_WAIT_NODES; i++, future = items_next(objects, &futures))
        g_ptr_array_add(list_at(relations->awaited, as_key(future)), wait);
}

/* The object is a Thread. Its ident may be another thread's once it has ended. */
static void describe_join(struct relations *relations, const struct blocking_call *call,
                          struct wait *wait)
{
    int64_t ident = 0;
    int_read(relations->objects, attribute_get(relations->objects, call->object, "_ident"), &ident);
    const struct python_thread *awaited =
        g_hash_table_lookup(relations->reading->by_ident, as_key((uint64_t)ident));
    if (awaited && awaited->object == call->object)
        wait_add_edge(wait, (struct wait_edge){.thread = awaited->thread, .certain = true});
}

static void add_call(struct relations *relations, struct thread *thread,
                     const struct blocking_call *call)
{
    enum wait_kind kind = call->resource ? WAIT_RESOURCE : call->entry->kind;
    struct wait *wait = join_wait(relations, thread, call->object, kind);
    if (wait && call->resource)
        describe_resource(relations, call, wait);
    else if (wait && kind == WAIT_FUTURE)
        describe_futures(relations, call, wait);
    else if (wait && kind == WAIT_JOIN)
        describe_join(relations, call, wait);
    else if (wait)
        wait->free =
            python_path_count(relations->objects, call->entry->free, FROM_FRAME(call->frame));
}

/* A lock has no frame, so without its wait such a thread would pass for an idle one. */
static bool shows_its_wait(struct relations *relations, const struct python_thread *thread)
{
    return (thread->thread->executor && thread->found.loop == 0) ||
           pattern_index_last(relations->reading->python->waits,
                              frame_at(thread, 0)->named->qualified);
}

void python_find_waits(struct relations *relations)
{
    g_autoptr(GArray) locks = ARRAY_OF(remote_addr);
    FOR_EACH (struct python_thread, read, relations->reading->threads) {
        struct thread *thread = read->thread;
        if (!is_blocked(read) || read->frames->len == 0 || (read->call != NO_CALL && !read->futex))
            continue;
        if (!relations->reading->plan->diagnose && shows_its_wait(relations, read))
            continue;
        struct frame_findings *found = &read->found;
        if (!found->wait_known) {
            found->wait_known = true;
            found->call = find_call(relations, read);
            found->lock = python_awaited_lock(relations->objects, read);
        }
        struct blocking_call call = found->call;
        remote_addr lock = found->lock;
        // Conditions and joins are built on plain locks. An RLock is always a lock.
        if (call.entry && shape_of(relations->objects, lock) != SHAPE_OWNED_LOCK)
            add_call(relations, thread, &call);
        else if (lock && join_wait(relations, thread, lock, WAIT_LOCK))
            g_array_append_val(locks, lock);
        thread->wait_timed = thread->wait && call.timed;
        if (thread->wait_timed)
            thread->state = THREAD_TIMED_WAITING;
    }
    python_find_holders(relations, locks);
}

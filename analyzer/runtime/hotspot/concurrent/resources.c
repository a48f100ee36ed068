#include "runtime/hotspot/concurrent/resources.h"

#include "runtime/hotspot/concurrent/executors.h"
#include "runtime/hotspot/concurrent/frames.h"
#include "runtime/hotspot/concurrent/lore.h"
#include "runtime/hotspot/concurrent/paths.h"
#include "runtime/hotspot/concurrent/tasks.h"
#include "runtime/hotspot/virtual/containers.h"

enum {
    /* A transaction manager keeps its connection about this many fields from a thread-local. */
    MAX_LOAN_DISTANCE = 7,
    THREAD_OBJECTS = 1500,
    TASK_OBJECTS = 64,
    MAX_ELEMENTS = 64,
    /* A local that is the connection, or a proxy for it. */
    DIRECT_DISTANCE = 1,
};

/* One item that is lent out. Whoever is nearest to it holds it. */
struct loan {
    struct wait *resource;
    struct wait_edge holder;
    unsigned distance;
    bool claimed;
    bool contested;
};

struct search {
    struct waiting *waiting;
    GHashTable *loans; /* by the object that the borrower has */
    GHashTable *seen;
    GArray *objects;
    struct wait_edge holder;
    oop task;
    unsigned objects_left;
};

/* The elements of an array, or the values of a hash map. */
static GArray *items_of(struct heap *heap, oop container)
{
    GArray *items = ARRAY_OF(oop);
    oop table = heap_ref(heap, container, "table");
    uint32_t length = heap_length(heap, table ?: container);
    for (uint32_t i = 0; i < MIN(length, MAX_RESOURCE_ITEMS); i++) {
        oop node = heap_element(heap, table ?: container, i);
        node = table ? heap_ref(heap, node, "first") ?: node : node;
        for (unsigned steps = 0; node && items->len < MAX_RESOURCE_ITEMS && steps < MAX_ELEMENTS;
             steps++) {
            oop item = table ? heap_ref(heap, node, "val") ?: heap_ref(heap, node, "value") : node;
            if (item)
                g_array_append_val(items, item);
            node = table ? heap_ref(heap, node, "next") : 0;
        }
    }
    return items;
}

/* Counts the resource's items, and adds the leased ones to @loans. */
static void read_items(const struct waiting *waiting, const struct awaited *resource,
                       GHashTable *loans)
{
    struct heap *heap = waiting->heap;
    const struct resource_entry *entry = object_roles(waiting->survey, resource->object)->resource;
    if (!path_exists(heap, resource->object, entry->items))
        return;
    g_autoptr(GArray) items = items_of(heap, path_object(heap, resource->object, entry->items));
    int64_t leased = 0;
    FOR_EACH_VALUE (const oop, item, items) {
        int64_t is_leased = path_number(heap, *item, entry->leased, UNKNOWN);
        if (is_leased == UNKNOWN)
            return;
        oop handle = entry->handle ? path_object(heap, *item, entry->handle) : *item;
        leased += is_leased != 0;
        if (is_leased && handle)
            g_hash_table_insert(
                loans, as_key(handle),
                g_memdup2(&(struct loan){.resource = resource->wait}, sizeof(struct loan)));
    }
    resource->wait->leased = leased;
    resource->wait->free = items->len - leased;
    resource->wait->leased_and_held = 0;
}

struct awaited *resources_await(struct waiting *waiting, const struct java_thread *thread)
{
    struct heap *heap = waiting->heap;
    const struct survey *survey = waiting->survey;
    const struct frame *frame = thread_shape(survey, thread->thread)->resource;
    oop object = frame_local(survey->reading, thread, frame, 0);
    const struct resource_entry *entry = object_roles(survey, object)->resource;
    struct awaited *resource = awaited_find(waiting, object, ASPECT_ITEM);
    if (resource || !entry)
        return resource;
    resource = awaited_add(waiting, object, ASPECT_ITEM, WAIT_RESOURCE, heap_type(heap, object));
    if (!resource)
        return nullptr;
    int64_t size = path_number(heap, object, entry->size, INT64_MIN);
    resource->wait->name = heap_name(heap, path_object(heap, object, entry->name));
    if (size != INT64_MIN)
        resource->wait->size = size < 0 ? UNLIMITED : size;
    return resource;
}

static void claim(const struct search *search, struct loan *loan, unsigned distance)
{
    // A thread that hands an item to a task may still have it in a local.
    if (loan->claimed && distance >= loan->distance && distance > DIRECT_DISTANCE) {
        loan->contested |= distance == loan->distance;
        return;
    }
    *loan = (struct loan){loan->resource, search->holder, distance, true, false};
    if (search->holder.executor)
        loan->holder.task = task_type(search->waiting->survey, search->task);
}

static void reach(struct search *search, oop object, unsigned limit)
{
    if (object && search->objects->len < limit && g_hash_table_add(search->seen, as_key(object)))
        g_array_append_val(search->objects, object);
}

static void reach_from(struct search *search, oop object, unsigned limit)
{
    struct heap *heap = search->waiting->heap;
    struct klass *klass = heap_class(heap, object);
    if (!klass || class_roles(search->waiting->survey, klass)->is_shared ||
        klass->traits & (TRAIT(IS_REFERENCE) | TRAIT(IS_STRING)))
        return;
    uint32_t length = klass->holds_references ? heap_length(heap, object) : 0;
    for (uint32_t i = 0; i < MIN(length, MAX_ELEMENTS); i++)
        reach(search, heap_element(heap, object, i), limit);
    const GArray *offsets = klass_references(heap->classes, klass);
    FOR_EACH_VALUE (const uint32_t, offset, offsets)
        reach(search, heap_load(heap, object + *offset), limit);
}

/* Searches outwards from the objects reached so far, and then forgets them. */
static void spread(struct search *search, unsigned limit)
{
    GArray *objects = search->objects;
    for (unsigned distance = 0, at = 0; at < objects->len; distance++) {
        for (unsigned end = objects->len; at < end; at++) {
            oop object = g_array_index(objects, oop, at);
            struct loan *loan = g_hash_table_lookup(search->loans, as_key(object));
            if (loan)
                claim(search, loan, distance);
            else if (distance < MAX_LOAN_DISTANCE)
                reach_from(search, object, limit);
        }
    }
    search->objects_left -= MIN(search->objects_left, objects->len);
    g_array_set_size(objects, 0);
    g_hash_table_remove_all(search->seen);
}

static void search_thread(struct search *search, struct java_thread *thread)
{
    struct heap *heap = search->waiting->heap;
    const struct survey *survey = search->waiting->survey;
    const struct shape *shape = thread_shape(survey, thread->thread);
    if (shape_is_idle(shape))
        return;
    search->holder = (struct wait_edge){.thread = thread->thread};
    struct frames frames = frames_of(survey->reading, thread);
    // The pool's own frames refer to the items that they have looked at.
    frames_seek(&frames, shape->resource);
    while (frames_next(&frames)) {
        oop locals[FRAME_LOCALS];
        for (unsigned i = 0, count = frames_locals(&frames, locals); i < count; i++)
            reach(search, locals[i], THREAD_OBJECTS);
    }
    spread(search, THREAD_OBJECTS);
    oop map = heap_ref(heap, thread_object(survey->reading, thread), "threadLocals");
    oop table = heap_ref(heap, map, "table");
    for (uint32_t i = 0, slots = heap_length(heap, table); i < MIN(slots, THREAD_OBJECTS); i++)
        reach(search, heap_ref(heap, heap_element(heap, table, i), "value"), THREAD_OBJECTS);
    spread(search, THREAD_OBJECTS);
}

static bool search_task(void *context, oop task, bool)
{
    struct search *search = context;
    search->task = task;
    // What a task has captured counts as its locals, however deep in wrappers it lies.
    reach(search, task, TASK_OBJECTS);
    for (guint i = 0; i < search->objects->len; i++) {
        oop object = g_array_index(search->objects, oop, i);
        if (object_roles(search->waiting->survey, object)->is_task)
            reach_from(search, object, TASK_OBJECTS);
    }
    spread(search, TASK_OBJECTS);
    return search->objects_left > 0;
}

static void add_edges(const struct search *search)
{
    GHashTableIter loans;
    g_hash_table_iter_init(&loans, search->loans);
    for (struct loan *loan; g_hash_table_iter_next(&loans, nullptr, (gpointer *)&loan);) {
        struct wait *wait = loan->resource;
        if (!loan->claimed || loan->contested || wait->leased == UNKNOWN)
            continue;
        wait->leased_and_held++;
        // Short of its size, a pool can serve a waiter without any holder's help.
        if (wait->leased >= wait->size && wait->edges->len < MAX_WAIT_EDGES)
            wait_add_edge(wait, loan->holder);
    }
}

void resources_find_holders(struct waiting *waiting)
{
    struct survey *survey = waiting->survey;
    g_autoptr(GHashTable) loans = address_table_new(g_free);
    FOR_EACH (const struct awaited, awaited, waiting->all)
        if (awaited->wait->kind == WAIT_RESOURCE)
            read_items(waiting, awaited, loans);
    if (g_hash_table_size(loans) == 0)
        return;
    g_autoptr(GHashTable) seen = address_table_new(nullptr);
    g_autoptr(GArray) objects = ARRAY_OF(oop);
    struct search search = {waiting, loans, seen, objects,
                            .objects_left = MAX_HOLDER_OBJECTS >> MIN(waiting->attempt, 8)};
    // Most holders are at work, and most of those that wait hold nothing.
    for (int waiters = 0; waiters < 2; waiters++) {
        FOR_EACH_VALUE (struct java_thread, thread, survey->reading->threads)
            if (search.objects_left > 0 &&
                waiters == (thread->thread->wait && thread->thread->wait->kind == WAIT_RESOURCE))
                search_thread(&search, thread);
    }
    FOR_EACH (struct pool, pool, survey->pools) {
        search.holder = (struct wait_edge){.executor = pool->executor};
        pool_visit_tasks(survey, pool, MAX_QUEUE_TASKS_NAMED, search_task, &search);
    }
    add_edges(&search);
    FOR_EACH (const struct awaited, awaited, waiting->all)
        if ((search.objects_left == 0 || containers_refused(survey->reading->containers)) &&
            awaited->wait->leased_and_held < awaited->wait->leased)
            awaited->wait->leased_and_held = UNKNOWN;
}

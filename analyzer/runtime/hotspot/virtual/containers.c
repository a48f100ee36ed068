#include "runtime/hotspot/virtual/containers.h"

#include <string.h>

enum {
    /* The hashes of ConcurrentHashMap's special nodes. */
    HASH_MOVED = -1,
    HASH_TREE = -2,

    PREFETCH_OBJECTS = 1024,
    PREFETCH_SLOTS = 1 << 18,
    RADIX_BITS = 11,
    MAX_SCOPE_DEPTH = 1024,
    MAX_COUNTER_CELLS = 4096,
    /* Past this many, executors are made for each request, and mean nothing one by one. */
    MAX_SEPARATE_EXECUTORS = 16,
};

struct containers {
    struct reading *reading;
    struct heap *heap;
    GPtrArray *groups;
    GHashTable *group_numbers;
    unsigned epoch;
    GArray *tables; /* struct listed: the table of each container's set, as of that epoch */
    int64_t untracked;
};

struct containers *containers_new(struct reading *reading)
{
    struct containers *containers = g_new(struct containers, 1);
    *containers = (struct containers){reading, reading->heap, g_ptr_array_new(),
                                      address_table_new(NULL), .tables = ARRAY_OF(struct listed)};
    g_ptr_array_add(containers->groups, NULL);
    return containers;
}

void containers_free(struct containers *containers)
{
    g_array_unref(containers->tables);
    g_hash_table_unref(containers->group_numbers);
    g_ptr_array_unref(containers->groups);
    g_free(containers);
}

const char *containers_group(const struct containers *containers, uint32_t group)
{
    return containers->groups->pdata[group];
}

int64_t containers_untracked(const struct containers *containers)
{
    return containers->untracked;
}

static uint32_t group_number(struct containers *containers, const char *name)
{
    uint64_t number = from_key(g_hash_table_lookup(containers->group_numbers, name));
    if (!number) {
        number = containers->groups->len;
        g_ptr_array_add(containers->groups, (gpointer)name);
        g_hash_table_insert(containers->group_numbers, (gpointer)name, as_key(number));
    }
    return (uint32_t)number;
}

static void append(GArray *list, oop object, uint32_t group, uint32_t hash)
{
    struct listed item = {object, group, hash};
    if (object && list->len < MAX_THREADS)
        g_array_append_val(list, item);
}

static size_t digit_of(oop object, unsigned shift)
{
    return (object / PAGE_BYTES >> shift) % (1 << RADIX_BITS);
}

/* In hash order nearly every object would cost a read of its own. */
static void sort_by_page(GArray *list)
{
    if (list->len < PREFETCH_OBJECTS)
        return;
    g_autofree struct listed *spare = g_new(struct listed, list->len);
    struct listed *sides[] = {&g_array_index(list, struct listed, 0), spare};
    for (unsigned pass = 0; pass < 2; pass++) {
        const struct listed *from = sides[pass];
        uint32_t starts[(1 << RADIX_BITS) + 1] = {0};
        for (guint i = 0; i < list->len; i++)
            starts[digit_of(from[i].object, pass * RADIX_BITS) + 1]++;
        for (size_t digit = 1; digit < G_N_ELEMENTS(starts); digit++)
            starts[digit] += starts[digit - 1];
        for (guint i = 0; i < list->len; i++)
            sides[!pass][starts[digit_of(from[i].object, pass * RADIX_BITS)]++] = from[i];
    }
}

static void prefetch_at(struct heap *heap, const GArray *list, guint first)
{
    if (first % PREFETCH_OBJECTS == 0 && list->len > 1)
        heap_prefetch(heap, &g_array_index(list, struct listed, first).object,
                      MIN(list->len - first, PREFETCH_OBJECTS), sizeof(struct listed));
}

static void list_bins(struct heap *heap, struct listed table, struct slice slice, GArray *nodes)
{
    uint64_t length = heap_length(heap, table.object);
    remote_addr slots = heap_slot(heap, table.object, 0);
    uint64_t step = UINT64_C(1) << slice.bits;
    uint64_t fetched = 0;
    for (uint64_t at = slice.low & (length - 1); at < length && !heap_raced(heap); at += step) {
        remote_addr slot = slots + at * heap->reference_bytes;
        if (at >= fetched && step * heap->reference_bytes <= PAGE_BYTES) {
            fetched = MIN(at + PREFETCH_SLOTS, length);
            heap_prefetch_range(heap, slot, (fetched - at) * heap->reference_bytes);
        }
        append(nodes, heap_load(heap, slot), table.group, 0);
    }
}

/* Appends the keys of ConcurrentHashMap tables, one link of all their chains at a time. */
static void list_keys(struct heap *heap, const GArray *tables, struct slice slice, GArray *keys)
{
    g_autoptr(GArray) nodes = ARRAY_OF(struct listed);
    g_autoptr(GHashTable) grown = address_table_new(NULL);
    for (guint i = 0; i < tables->len; i++) {
        prefetch_at(heap, tables, i);
        list_bins(heap, g_array_index(tables, struct listed, i), slice, nodes);
    }
    for (size_t seen = 0; nodes->len > 0 && seen < 2 * (size_t)MAX_THREADS && !heap_raced(heap);) {
        g_autoptr(GArray) level = g_steal_pointer(&nodes);
        nodes = ARRAY_OF(struct listed);
        sort_by_page(level);
        for (guint i = 0; i < level->len && !heap_raced(heap); i++, seen++) {
            struct listed node = g_array_index(level, struct listed, i);
            prefetch_at(heap, level, i);
            int64_t hash = heap_int(heap, node.object, "hash", 0);
            if (hash == HASH_MOVED) {
                node.object = heap_ref(heap, node.object, "nextTable");
                if (g_hash_table_add(grown, as_key(node.object)))
                    list_bins(heap, node, slice, nodes);
                continue;
            }
            if (hash >= 0 && hash % (INT64_C(1) << slice.bits) == slice.low)
                append(keys, heap_ref(heap, node.object, "key"), node.group, (uint32_t)hash);
            append(nodes, heap_ref(heap, node.object, hash == HASH_TREE ? "first" : "next"),
                   node.group, 0);
        }
    }
}

static oop table_of(struct heap *heap, oop set)
{
    return heap_ref(heap, heap_ref(heap, set, "map"), "table");
}

static void add_scopes(struct containers *containers, oop owner, GArray *tables)
{
    struct heap *heap = containers->heap;
    oop scope = heap_ref(heap, owner, "headStackableScopes");
    for (unsigned depth = 0; scope && depth < MAX_SCOPE_DEPTH; depth++) {
        oop flock = heap_ref(heap, scope, "flock");
        // There is often a scope for each request, so all those of one name are one group.
        const char *name = heap_name(heap, heap_ref(heap, flock, "name"));
        if (flock)
            append(tables, table_of(heap, heap_ref(heap, flock, "threads")),
                   group_number(containers, name ?: vm_intern(heap->vm, "StructuredTaskScope")), 0);
        scope = heap_ref(heap, scope, "previous");
    }
}

void containers_list_scopes(struct containers *containers, oop owner, GArray *threads)
{
    if (!heap_ref(containers->heap, owner, "headStackableScopes"))
        return;
    g_autoptr(GArray) tables = ARRAY_OF(struct listed);
    add_scopes(containers, owner, tables);
    list_keys(containers->heap, tables, (struct slice){0}, threads);
}

static void add_registered(struct containers *containers, oop registry)
{
    struct heap *heap = containers->heap;
    g_autoptr(GArray) table = ARRAY_OF(struct listed);
    g_autoptr(GArray) references = ARRAY_OF(struct listed);
    g_autoptr(GArray) executors = ARRAY_OF(struct listed);
    append(table, table_of(heap, registry), 0, 0);
    list_keys(heap, table, (struct slice){0}, references);
    FOR_EACH_VALUE (const struct listed, reference, references) {
        oop container = heap_ref(heap, reference->object, "referent");
        oop set =
            heap_ref(heap, container, "threads") ?: heap_ref(heap, container, "virtualThreads");
        append(executors, table_of(heap, set), 0, reference->hash);
        // With threads untracked, a scope is listed here in place of its owner.
        add_scopes(containers, heap_ref(heap, container, "owner"), containers->tables);
    }
    FOR_EACH_VALUE (const struct listed, executor, executors) {
        char name[32] = "executors";
        if (executors->len <= MAX_SEPARATE_EXECUTORS)
            g_snprintf(name, sizeof name, "executor %x", executor->hash);
        append(containers->tables, executor->object,
               group_number(containers, vm_intern(heap->vm, name)), 0);
    }
}

static int64_t sum_of_adder(struct heap *heap, oop adder)
{
    oop cells = heap_ref(heap, adder, "cells");
    uint64_t sum = (uint64_t)heap_int(heap, adder, "base", 0);
    for (uint32_t i = 0; i < MIN(heap_length(heap, cells), MAX_COUNTER_CELLS); i++)
        sum += (uint64_t)heap_int(heap, heap_element(heap, cells, i), "value", 0);
    return MAX((int64_t)sum, 0);
}

static void find_tables(struct containers *containers)
{
    struct reading *reading = containers->reading;
    struct heap *heap = containers->heap;
    struct klass *statics = reading->landmarks->containers;
    struct klass *root = heap_class(heap, heap_static_ref(heap, statics, "ROOT_CONTAINER"));
    g_array_set_size(containers->tables, 0);
    append(containers->tables, table_of(heap, heap_static_ref(heap, root, "VTHREADS")), 0, 0);
    containers->untracked = sum_of_adder(heap, heap_static_ref(heap, root, "VTHREAD_COUNT"));
    add_registered(containers, heap_static_ref(heap, statics, "CONTAINER_REGISTRY"));
    for (unsigned i = 0; i < reading->platform_count; i++)
        add_scopes(containers, thread_object(reading, reading_thread(reading, i)),
                   containers->tables);
    sort_by_page(containers->tables);
    containers->epoch = heap->epoch;
}

void containers_list(struct containers *containers, struct slice slice, GArray *threads)
{
    if (containers->epoch != containers->heap->epoch)
        find_tables(containers);
    g_array_set_size(threads, 0);
    list_keys(containers->heap, containers->tables, slice, threads);
    sort_by_page(threads);
}

#include "runtime/hotspot/virtual/containers.h"

#include <string.h>

#include "base/limits.h"

enum {
    /* The hashes of ConcurrentHashMap's special nodes. */
    HASH_MOVED = -1,
    HASH_TREE = -2,

    PREFETCH_OBJECTS = 1024,
    PREFETCH_SLOTS = 1 << 18,
    RADIX_BITS = 11,
    MAX_COUNTER_CELLS = 4096,
    /* Past this many, executors are made for each request, and mean nothing one by one. */
    MAX_SEPARATE_EXECUTORS = 16,
};

enum home_kind {
    HOME_ROOT,
    HOME_REGISTERED, /* known by the hash code of its entry in the registry */
    HOME_SCOPE,      /* known by the id of its owner */
};

/* A container, in terms that outlast a collection. */
struct home {
    enum home_kind kind;
    uint64_t key;
    const char *group;
};

struct containers {
    struct reading *reading;
    struct heap *heap;
    GArray *homes;
    GHashTable *home_numbers;
    unsigned epoch;
    GArray *tables; /* struct listed: the table of each container's set, as of that epoch */
    int64_t untracked;
    unsigned searches_left;
    unsigned search_depth;
    bool refused;
};

struct containers *containers_new(struct reading *reading)
{
    struct containers *containers = g_new(struct containers, 1);
    *containers = (struct containers){
        .reading = reading,
        .heap = reading->heap,
        .homes = ARRAY_OF(struct home),
        .home_numbers = address_table_new(nullptr),
        .tables = ARRAY_OF(struct listed),
        .searches_left = MAX_THREAD_SEARCHES,
    };
    g_array_append_vals(containers->homes, &(struct home){.kind = HOME_ROOT}, 1);
    return containers;
}

void containers_free(struct containers *containers)
{
    if (!containers)
        return;
    g_array_unref(containers->tables);
    g_hash_table_unref(containers->home_numbers);
    g_array_unref(containers->homes);
    g_free(containers);
}

const char *containers_group(const struct containers *containers, uint32_t home)
{
    return g_array_index(containers->homes, struct home, home).group;
}

int64_t containers_untracked(const struct containers *containers)
{
    return containers->untracked;
}

static uint32_t home_number(struct containers *containers, struct home home)
{
    gpointer key = as_key(hash_mix(hash_mix(home.kind, from_key(home.group)), home.key));
    uint64_t number = from_key(g_hash_table_lookup(containers->home_numbers, key));
    if (!number) {
        number = containers->homes->len;
        g_array_append_val(containers->homes, home);
        g_hash_table_insert(containers->home_numbers, key, as_key(number));
    }
    return (uint32_t)number;
}

static void append(GArray *list, oop object, uint32_t home, uint32_t hash)
{
    struct listed item = {object, home, hash};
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
        uint32_t starts[(1 << RADIX_BITS) + 1] = {};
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
    // No real table has such a length.
    if (length & (length - 1) || length > 4 * (uint64_t)MAX_THREADS)
        return;
    for (uint64_t at = slice.low & (length - 1); at < length && !heap_raced(heap); at += step) {
        remote_addr slot = slots + at * heap->reference_bytes;
        if (at >= fetched && step * heap->reference_bytes <= PAGE_BYTES) {
            fetched = MIN(at + PREFETCH_SLOTS, length);
            heap_prefetch_range(heap, slot, (fetched - at) * heap->reference_bytes);
        }
        append(nodes, heap_load(heap, slot), table.home, 0);
    }
}

/* Appends the keys of ConcurrentHashMap tables, one link of all their chains at a time. */
static void list_keys(struct heap *heap, const GArray *tables, struct slice slice, GArray *keys)
{
    g_autoptr(GArray) nodes = ARRAY_OF(struct listed);
    g_autoptr(GHashTable) grown = address_table_new(nullptr);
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
                append(keys, heap_ref(heap, node.object, "key"), node.home, (uint32_t)hash);
            append(nodes, heap_ref(heap, node.object, hash == HASH_TREE ? "first" : "next"),
                   node.home, 0);
        }
    }
}

static oop table_of(struct heap *heap, oop set)
{
    return heap_ref(heap, heap_ref(heap, set, "map"), "table");
}

/* An executor's, a scope's or any other container's. */
static oop table_in(struct heap *heap, oop container)
{
    oop holder = heap_ref(heap, container, "flock") ?: container;
    return table_of(heap,
                    heap_ref(heap, holder, "threads") ?: heap_ref(heap, holder, "virtualThreads"));
}

/* There is often a scope for each request, so all those of one name are one group. */
static const char *scope_group(struct heap *heap, oop flock)
{
    return heap_name(heap, heap_ref(heap, flock, "name"))
               ?: vm_intern(heap->vm, "StructuredTaskScope");
}

static void add_scopes(struct containers *containers, oop owner, GArray *tables)
{
    struct heap *heap = containers->heap;
    oop scope = heap_ref(heap, owner, "headStackableScopes");
    for (unsigned depth = 0; scope && depth < MAX_SCOPE_DEPTH; depth++) {
        oop flock = heap_ref(heap, scope, "flock");
        if (flock) {
            struct home home = {HOME_SCOPE, (uint64_t)heap_int(heap, owner, "tid", 0),
                                scope_group(heap, flock)};
            append(tables, table_in(heap, scope), home_number(containers, home), 0);
        }
        scope = heap_ref(heap, scope, "previous");
    }
}

static GArray *keys_of(struct heap *heap, oop table)
{
    g_autoptr(GArray) tables = ARRAY_OF(struct listed);
    GArray *keys = ARRAY_OF(struct listed);
    append(tables, table, 0, 0);
    list_keys(heap, tables, (struct slice){}, keys);
    return keys;
}

GArray *containers_members(struct heap *heap, oop container)
{
    return keys_of(heap, table_in(heap, container));
}

void containers_list_scopes(struct containers *containers, oop owner, GArray *threads)
{
    if (!heap_ref(containers->heap, owner, "headStackableScopes"))
        return;
    g_autoptr(GArray) tables = ARRAY_OF(struct listed);
    add_scopes(containers, owner, tables);
    list_keys(containers->heap, tables, (struct slice){}, threads);
}

static oop registry_table(const struct containers *containers)
{
    struct klass *statics = containers->reading->landmarks->containers;
    return table_of(containers->heap,
                    heap_static_ref(containers->heap, statics, "CONTAINER_REGISTRY"));
}

static oop root_field(const struct containers *containers, const char *name)
{
    struct heap *heap = containers->heap;
    oop root = heap_static_ref(heap, containers->reading->landmarks->containers, "ROOT_CONTAINER");
    return heap_static_ref(heap, heap_class(heap, root), name);
}

static void add_registered(struct containers *containers)
{
    struct heap *heap = containers->heap;
    g_autoptr(GArray) references = keys_of(heap, registry_table(containers));
    unsigned in_use = 0;
    FOR_EACH_VALUE (struct listed, reference, references) {
        oop container = heap_ref(heap, reference->object, "referent");
        reference->object = table_in(heap, container) ? container : 0;
        in_use += reference->object != 0;
    }
    FOR_EACH_VALUE (const struct listed, container, references) {
        if (!container->object)
            continue;
        char name[32] = "executors";
        if (in_use <= MAX_SEPARATE_EXECUTORS)
            g_snprintf(name, sizeof name, "executor %x", container->hash);
        // A scope is registered only if its owner is untracked.
        oop flock = heap_ref(heap, container->object, "flock");
        struct home home = {HOME_REGISTERED, container->hash,
                            flock ? scope_group(heap, flock) : vm_intern(heap->vm, name)};
        append(containers->tables, table_in(heap, container->object), home_number(containers, home),
               0);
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
    g_array_set_size(containers->tables, 0);
    append(containers->tables, table_of(heap, root_field(containers, "VTHREADS")), 0, 0);
    containers->untracked = sum_of_adder(heap, root_field(containers, "VTHREAD_COUNT"));
    add_registered(containers);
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

/* The key with this @hash and, unless @id is 0, this thread id. */
static oop find_key(struct heap *heap, oop table, uint32_t hash, uint64_t id)
{
    oop node = heap_element(heap, table, hash & (heap_length(heap, table) - 1));
    for (unsigned steps = 0; node && steps < MAX_CHAIN_NODES; steps++) {
        int64_t found = heap_int(heap, node, "hash", 0);
        oop key = found == hash ? heap_ref(heap, node, "key") : 0;
        if (key && (!id || (uint64_t)heap_int(heap, key, "tid", 0) == id))
            return key;
        table = found == HASH_MOVED ? heap_ref(heap, node, "nextTable") : 0;
        node = table ? heap_element(heap, table, hash & (heap_length(heap, table) - 1))
                     : heap_ref(heap, node, found == HASH_TREE ? "first" : "next");
    }
    return 0;
}

// Recursion is bounded by MAX_SCOPE_DEPTH.
static oop find_in_scopes(struct containers *containers, uint64_t owner_id,
                          const struct java_thread *thread)
{
    struct heap *heap = containers->heap;
    struct java_thread *owner = reading_find_id(containers->reading, owner_id);
    if (!owner || containers->search_depth == MAX_SCOPE_DEPTH)
        return 0;
    containers->search_depth++;
    oop scope = heap_ref(heap, thread_object(containers->reading, owner), "headStackableScopes");
    containers->search_depth--;
    oop found = 0;
    for (unsigned depth = 0; scope && !found && depth < MAX_SCOPE_DEPTH; depth++) {
        found = find_key(heap, table_in(heap, scope), thread->hash, thread->thread->id);
        scope = heap_ref(heap, scope, "previous");
    }
    return found;
}

// Recursion is bounded: see find_in_scopes().
oop containers_find_again(struct containers *containers, struct java_thread *thread)
{
    struct heap *heap = containers->heap;
    // A pool is found through its workers.
    if (!thread->thread->executor) {
        containers->refused |= containers->searches_left == 0;
        if (containers->searches_left == 0)
            return 0;
        containers->searches_left--;
    }
    struct home home = g_array_index(containers->homes, struct home, thread->home);
    oop table = home.kind == HOME_ROOT ? table_of(heap, root_field(containers, "VTHREADS")) : 0;
    if (home.kind == HOME_REGISTERED) {
        oop reference = find_key(heap, registry_table(containers), (uint32_t)home.key, 0);
        table = table_in(heap, heap_ref(heap, reference, "referent"));
    }
    thread->object = home.kind == HOME_SCOPE
                         ? find_in_scopes(containers, home.key, thread)
                         : find_key(heap, table, thread->hash, thread->thread->id);
    thread->epoch = heap->epoch;
    return thread->object;
}

void containers_limit_searches(struct containers *containers, unsigned most)
{
    if (containers) {
        containers->searches_left = most;
        containers->refused = false;
    }
}

bool containers_refused(const struct containers *containers)
{
    return containers && containers->refused;
}

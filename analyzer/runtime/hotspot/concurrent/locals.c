#include "runtime/hotspot/concurrent/locals.h"

#include "base/clock.h"
#include "runtime/hotspot/concurrent/bracket.h"
#include "runtime/hotspot/concurrent/keys.h"
#include "runtime/hotspot/concurrent/paths.h"
#include "runtime/hotspot/concurrent/values.h"

/* A key can be collected while its thread does nothing, and a long task can change its values. */
static constexpr int64_t KEEP_NS = 3 * NS_PER_S;
/* Without either, only another thread can change them. */
static constexpr int64_t KEEP_UNTOUCHED_NS = 30 * NS_PER_S;

enum {
    BATCH_THREADS = 64,
    MIN_THREAD_OBJECTS = 128,
    MIN_THREAD_ENTRIES = 128,
    /* A kind of value seen this often among some entries of a map stands for the others too. */
    COMMON_ENTRIES = 16,
};

/*
 * Threads are read in batches, a pool's together: what they share counts for none of them. A batch
 * in which no thread has finished a task is not read again.
 */
struct batch {
    int64_t read_ns;
    uint64_t stamp; /* see heap_stamp() */
    bool all_off_task;
    GArray *values; /* struct local_value */
    bool off_task[BATCH_THREADS];
    unsigned strides[BATCH_THREADS]; /* above 1 if only some entries were read */
};

struct locals {
    struct keys *keys;
    uint64_t salt;
    GHashTable *batches; /* the last sample's, by the marks of their threads */
};

struct collection {
    struct locals *locals;
    const struct survey *survey;
    GPtrArray *owners;  /* struct java_thread, those that have any */
    GPtrArray *batches; /* in the order of the owners */
    GArray *sizes;      /* unsigned: the threads of each */
    GArray *none;       /* the locals of all the other threads */
    unsigned next_thread;

    /* Of the batch that is being read. */
    struct bracket brackets[BATCH_THREADS];
    unsigned count;
    unsigned budget; /* objects for each thread */
    unsigned strides[BATCH_THREADS];
    GArray *values;
};

static void batch_clear(void *pointer)
{
    g_array_unref(((struct batch *)pointer)->values);
}

static void batch_release(void *batch)
{
    g_rc_box_release_full(batch, batch_clear);
}

struct locals *locals_new(void)
{
    struct locals *locals = g_new(struct locals, 1);
    *locals = (struct locals){keys_new(), (uint64_t)g_random_int() << 32 | g_random_int(),
                              address_table_new(batch_release)};
    return locals;
}

void locals_free(struct locals *locals)
{
    if (!locals)
        return;
    keys_free(locals->keys);
    g_hash_table_unref(locals->batches);
    g_free(locals);
}

static oop own_table(const struct survey *survey, oop thread)
{
    const struct thread_local_table_entry *entry = object_roles(survey, thread)->table;
    return entry ? path_object(survey->heap, thread, entry->values) : 0;
}

/* JDK 25 keeps its own buffers in a third map. */
static oop jdk_map(struct heap *heap, oop thread)
{
    return heap_ref(heap, thread_holder(heap, thread), "terminatingThreadLocals");
}

/* An attempt goes on where the last one was cut short. */
static void find_owners(void *context, unsigned)
{
    struct collection *collection = context;
    const struct survey *survey = collection->survey;
    struct heap *heap = survey->heap;
    for (; collection->next_thread < survey->reading->threads->len &&
           collection->owners->len < MAX_THREAD_LOCAL_THREADS;
         collection->next_thread++) {
        struct java_thread *thread = reading_thread(survey->reading, collection->next_thread);
        if (thread->lacks_locals) {
            thread->thread->locals = g_array_ref(collection->none);
            continue;
        }
        oop object = thread->thread->internal ? 0 : thread_object(survey->reading, thread);
        bool has_any = heap_ref(heap, object, "threadLocals") ||
                       heap_ref(heap, object, "inheritableThreadLocals") ||
                       own_table(survey, object) || jdk_map(heap, object);
        if (heap_raced(heap))
            return;
        if (has_any)
            g_ptr_array_add(collection->owners, thread);
        else if (object)
            thread->thread->locals = g_array_ref(collection->none);
    }
}

static void add_value(struct collection *collection, struct local_value value, oop key)
{
    const struct klass *klass = heap_class(collection->survey->heap, value.object);
    // Tables mark their free slots with a plain Object.
    if (!klass || !klass->super || (key && !value.key) ||
        collection->values->len >= MAX_THREAD_LOCAL_SLOTS)
        return;
    value.local.type = klass->type;
    value.local.count = 1;
    value.local.key_collected = !value.key;
    g_array_append_val(collection->values, value);
    if (value.key)
        keys_want(collection->locals->keys, collection->survey, value.key, key);
}

static void read_map(struct collection *collection, unsigned owner, oop map, bool inheritable)
{
    struct heap *heap = collection->survey->heap;
    oop table = heap_ref(heap, map, "table");
    int64_t entries = heap_int(heap, map, "size", 0);
    int64_t most = MAX(collection->budget / COMMON_ENTRIES, MIN_THREAD_ENTRIES);
    unsigned stride = (unsigned)CLAMP(entries / most, 1, MAX_THREAD_LOCAL_SLOTS);
    collection->strides[owner] = MAX(collection->strides[owner], stride);
    uint64_t slots = MIN(heap_length(heap, table), (uint64_t)MAX_THREAD_LOCAL_SLOTS * stride);
    for (uint64_t i = 0; i < slots; i += stride) {
        oop entry = heap_element(heap, table, i);
        if (!entry)
            continue;
        oop key = heap_ref(heap, entry, "referent");
        struct local_value value = {heap_ref(heap, entry, "value"),
                                    owner,
                                    key_id(collection->survey, key),
                                    {.inheritable = inheritable}};
        add_value(collection, value, key);
    }
}

static void read_thread(struct collection *collection, unsigned owner)
{
    const struct survey *survey = collection->survey;
    struct heap *heap = survey->heap;
    oop thread = thread_object(survey->reading, collection->brackets[owner].thread);
    collection->strides[owner] = 1;
    read_map(collection, owner, heap_ref(heap, thread, "threadLocals"), false);
    read_map(collection, owner, heap_ref(heap, thread, "inheritableThreadLocals"), true);
    read_map(collection, owner, jdk_map(heap, thread), false);
    oop table = own_table(survey, thread);
    for (uint32_t i = 0, slots = heap_length(heap, table); i < MIN(slots, MAX_THREAD_LOCAL_SLOTS);
         i++) {
        struct local_value value = {heap_element(heap, table, i),
                                    owner,
                                    key_id_of_slot(object_roles(survey, thread), i),
                                    {}};
        add_value(collection, value, 0);
    }
}

/* A thread allocates its map, the table and the first values together. */
static void prefetch_maps(const struct collection *collection)
{
    struct heap *heap = collection->survey->heap;
    oop objects[BATCH_THREADS];
    for (unsigned i = 0; i < collection->count; i++)
        objects[i] = thread_object(collection->survey->reading, collection->brackets[i].thread);
    heap_prefetch(heap, objects, collection->count, sizeof *objects);
    for (unsigned i = 0; i < collection->count; i++)
        objects[i] = heap_ref(heap, objects[i], "threadLocals");
    heap_prefetch(heap, objects, collection->count, sizeof *objects);
}

static void read_values(void *context, unsigned attempt)
{
    struct collection *collection = context;
    g_array_set_size(collection->values, 0);
    brackets_open(collection->survey, collection->brackets, collection->count);
    prefetch_maps(collection);
    for (unsigned i = 0; i < collection->count; i++)
        read_thread(collection, i);
    values_measure(collection->survey, collection->values,
                   collection->budget >> MIN(2 * attempt, 24), collection->locals->salt);
    brackets_close(collection->survey, collection->brackets, collection->count);
}

static struct batch *read_batch(struct collection *collection)
{
    g_autoptr(GArray) values = collection->values = ARRAY_OF(struct local_value);
    if (!heap_read_unit(collection->survey->heap, read_values, collection))
        return nullptr;
    struct batch *batch = g_rc_box_new0(struct batch);
    batch->read_ns = clock_now_ns();
    batch->stamp = heap_stamp(collection->survey->heap);
    batch->all_off_task = true;
    batch->values = g_steal_pointer(&values);
    for (unsigned i = 0; i < collection->count; i++) {
        batch->off_task[i] = collection->brackets[i].off_task;
        batch->all_off_task &= batch->off_task[i];
        batch->strides[i] = collection->strides[i];
    }
    return batch;
}

static bool is_current(const struct batch *batch, const struct heap *heap)
{
    bool untouched = batch->all_off_task && batch->stamp == heap_stamp(heap);
    return clock_now_ns() - batch->read_ns < (untouched ? KEEP_UNTOUCHED_NS : KEEP_NS);
}

static bool add_batch(struct collection *collection, unsigned first, GHashTable *kept)
{
    uint64_t marks = 1;
    for (unsigned i = 0; i < collection->count; i++) {
        struct java_thread *thread = collection->owners->pdata[first + i];
        uint64_t mark = marks ? bracket_mark(collection->survey, thread->thread) : 0;
        marks = mark ? hash_mix(marks, mark) : 0;
        collection->brackets[i] = (struct bracket){.thread = thread};
    }
    struct batch *batch = g_hash_table_lookup(collection->locals->batches, as_key(marks));
    batch = batch && is_current(batch, collection->survey->heap) ? g_rc_box_acquire(batch)
                                                                 : read_batch(collection);
    if (!batch)
        return false;
    g_ptr_array_add(collection->batches, batch);
    g_array_append_val(collection->sizes, collection->count);
    if (marks)
        g_hash_table_insert(kept, as_key(marks), g_rc_box_acquire(batch));
    return true;
}

static unsigned group_of(const struct java_thread *owner)
{
    const struct thread *thread = owner->thread;
    return thread->executor ? thread->executor->index + 2 : thread->is_virtual;
}

static int by_group(const void *left, const void *right)
{
    const struct java_thread *a = *(struct java_thread *const *)left;
    const struct java_thread *b = *(struct java_thread *const *)right;
    return (int)group_of(a) - (int)group_of(b);
}

static unsigned group_end(const GPtrArray *owners, unsigned start)
{
    unsigned end = start + 1;
    while (end < owners->len && group_of(owners->pdata[end]) == group_of(owners->pdata[start]))
        end++;
    return end;
}

/* A large pool is cut into even parts, and pools of one thread are joined: each needs peers. */
static bool read_batches(struct collection *collection, GHashTable *kept)
{
    const GPtrArray *owners = collection->owners;
    for (unsigned at = 0; at < owners->len;) {
        unsigned end = group_end(owners, at);
        for (bool single = end == at + 1; single && end < MIN(owners->len, at + BATCH_THREADS);) {
            single = group_end(owners, end) == end + 1;
            end += single;
        }
        unsigned parts = (end - at + BATCH_THREADS - 1) / BATCH_THREADS;
        for (unsigned left = parts; left > 0; left--, at += collection->count) {
            collection->count = (end - at) / left;
            if (!add_batch(collection, at, kept))
                return false;
        }
    }
    return true;
}

static void merge(GArray *locals, GHashTable *positions, const struct local_values *local)
{
    gpointer key = as_key(
        hash_mix(hash_mix(local->key_collected, from_key(local->field)), from_key(local->type)));
    uint64_t position = from_key(g_hash_table_lookup(positions, key));
    if (!position) {
        g_array_append_vals(locals, local, 1);
        g_hash_table_insert(positions, key, as_key(locals->len));
        return;
    }
    struct local_values *sum = &g_array_index(locals, struct local_values, position - 1);
    sum->count++;
    sum->bytes += local->bytes;
    sum->fingerprint += local->fingerprint;
    sum->empty = sum->empty && local->empty;
    sum->size_cut |= local->size_cut;
    sum->inheritable |= local->inheritable;
}

static void extrapolate(GArray *locals, unsigned stride)
{
    FOR_EACH_VALUE (struct local_values, local, locals) {
        if (stride == 1 || local->count < COMMON_ENTRIES)
            continue;
        local->count *= stride;
        local->bytes = MIN(local->bytes, INT32_MAX) * stride;
        local->size_cut = true;
    }
}

static void publish(const struct collection *collection)
{
    g_autoptr(GHashTable) positions = address_table_new(nullptr);
    unsigned position = 0;
    FOR_EACH (const struct batch, batch, collection->batches) {
        guint at = 0;
        for (unsigned owner = 0; owner < g_array_index(collection->sizes, unsigned, batch_at);
             owner++) {
            struct thread *thread =
                ((struct java_thread *)collection->owners->pdata[position++])->thread;
            thread->locals = ARRAY_OF(struct local_values);
            thread->locals_off_task = batch->off_task[owner];
            for (; at < batch->values->len; at++) {
                struct local_value value = g_array_index(batch->values, struct local_value, at);
                if (value.owner != owner)
                    break;
                value.local.field = keys_name(collection->locals->keys, value.key);
                merge(thread->locals, positions, &value.local);
            }
            extrapolate(thread->locals, batch->strides[owner]);
            g_hash_table_remove_all(positions);
        }
    }
}

bool locals_read(struct locals *locals, const struct survey *survey)
{
    g_autoptr(GPtrArray) owners = g_ptr_array_new();
    g_autoptr(GPtrArray) batches = g_ptr_array_new_with_free_func(batch_release);
    g_autoptr(GArray) sizes = ARRAY_OF(unsigned);
    g_autoptr(GArray) none = ARRAY_OF(struct local_values);
    GHashTable *kept = address_table_new(batch_release);
    struct collection collection = {locals, survey, owners, batches, sizes, none, .next_thread = 0};
    bool readable = heap_read_unit(survey->heap, find_owners, &collection);
    g_ptr_array_sort(owners, by_group);
    // In steps, so that a thread's coming or going does not change the others' sizes.
    collection.budget =
        MAX((unsigned)MAX_POOL_VALUE_OBJECTS >> g_bit_storage(owners->len), MIN_THREAD_OBJECTS);
    readable = readable && read_batches(&collection, kept);
    g_hash_table_unref(locals->batches);
    locals->batches = kept;
    if (!readable) {
        FOR_EACH (struct thread, thread, survey->reading->snapshot->threads)
            g_clear_pointer(&thread->locals, g_array_unref);
        return false;
    }
    keys_search(locals->keys, survey);
    publish(&collection);
    return true;
}

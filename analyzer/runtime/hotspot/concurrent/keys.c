#include "runtime/hotspot/concurrent/keys.h"

#include <string.h>

#include "base/limits.h"
#include "runtime/hotspot/concurrent/frames.h"
#include "runtime/hotspot/concurrent/paths.h"

enum {
    MAX_KEY_DISTANCE = 5,
    MAX_ELEMENTS = 32,
    MAX_ROOT_THREADS = 256,
    PREFETCH_OBJECTS = 512,
    /* Some programs make new keys all the time, so each search doubles the pause before the next.
     */
    LONGEST_PAUSE = 64,
};

struct keys {
    GHashTable *names;  /* by id */
    GHashTable *tried;  /* ids that were asked for, each with its maker's name or nullptr */
    GHashTable *wanted; /* those of them that no search has looked for */
    unsigned pause;     /* in samples */
    unsigned rested;
};

struct search {
    struct keys *keys;
    const struct survey *survey;
    struct heap *heap;
    GArray *classes;
    unsigned next_class;
    GHashTable *seen;
    GArray *objects;
    unsigned limit;
};

struct keys *keys_new(void)
{
    struct keys *keys = g_new(struct keys, 1);
    *keys = (struct keys){address_table_new(nullptr), address_table_new(nullptr),
                          address_table_new(nullptr), 0, 0};
    return keys;
}

void keys_free(struct keys *keys)
{
    if (!keys)
        return;
    g_hash_table_unref(keys->names);
    g_hash_table_unref(keys->tried);
    g_hash_table_unref(keys->wanted);
    g_free(keys);
}

uint64_t key_id_of_slot(const struct roles *roles, uint32_t slot)
{
    return (uint64_t)(roles->table_package | 2) << 32 | slot;
}

uint64_t key_id(const struct survey *survey, oop key)
{
    struct heap *heap = survey->heap;
    if (heap_is(heap, key, IS_THREAD_LOCAL))
        return UINT64_C(1) << 32 | (uint32_t)heap_int(heap, key, "threadLocalHashCode", 0);
    if (!class_is_table_key(survey, heap_class(heap, key)))
        return 0;
    const struct roles *roles = object_roles(survey, key);
    int64_t slot = roles->keyed_table ? path_number(heap, key, roles->keyed_table->index, -1) : -1;
    return slot < 0 ? 0 : key_id_of_slot(roles, (uint32_t)slot);
}

const char *keys_name(const struct keys *keys, uint64_t id)
{
    return g_hash_table_lookup(keys->names, as_key(id))
               ?: g_hash_table_lookup(keys->tried, as_key(id));
}

static void name_key(struct keys *keys, struct heap *heap, uint64_t id, struct klass *klass,
                     uint32_t offset, bool is_static)
{
    if (g_hash_table_contains(keys->names, as_key(id)))
        return;
    for (; klass; klass = is_static ? nullptr : klass->super) {
        const GArray *fields = klass_fields(heap->classes, klass);
        FOR_EACH_VALUE (const struct field, field, fields) {
            // A captured variable says nothing of where the key was declared.
            if (field->offset != offset || field->is_static != is_static ||
                strchr(field->name, '$'))
                continue;
            char *name = g_strconcat(klass->type, ".", field->name, nullptr);
            g_hash_table_insert(keys->names, as_key(id), (char *)names_take(heap->vm->names, name));
            g_hash_table_remove(keys->wanted, as_key(id));
        }
    }
}

/* A key with an initial value is of, or refers to, a class nested in the one that made it. */
static const char *maker_of(struct heap *heap, oop key)
{
    const char *type = heap_type(heap, heap_ref(heap, key, "supplier") ?: key);
    const char *nested = type ? strchr(type, '$') : nullptr;
    if (!nested)
        return nullptr;
    return names_take(heap->vm->names, g_strdup_printf("%.*s.?", (int)(nested - type), type));
}

void keys_want(struct keys *keys, const struct survey *survey, uint64_t id, oop key)
{
    struct heap *heap = survey->heap;
    if (g_hash_table_contains(keys->names, as_key(id)) ||
        g_hash_table_contains(keys->tried, as_key(id)) ||
        g_hash_table_size(keys->tried) >= MAX_THREAD_LOCAL_KEYS || heap_raced(heap))
        return;
    g_hash_table_insert(keys->tried, as_key(id), (char *)maker_of(heap, key));
    g_hash_table_add(keys->wanted, as_key(id));
    oop outer = heap_ref(heap, key, "this$0");
    struct klass *klass = heap_class(heap, outer);
    const GArray *offsets = klass ? klass_references(heap->classes, klass) : nullptr;
    for (guint i = 0; offsets && i < offsets->len; i++)
        if (heap_load(heap, outer + g_array_index(offsets, uint32_t, i)) == key)
            name_key(keys, heap, id, klass, g_array_index(offsets, uint32_t, i), false);
}

static bool is_over(const struct search *search)
{
    return g_hash_table_size(search->keys->wanted) == 0 || heap_raced(search->heap);
}

/* Static references lie together, right after the fields that every Class object has. */
static uint32_t static_references(struct heap *heap, remote_addr klass, remote_addr *first,
                                  uint32_t *offset)
{
    oop mirror = heap_mirror(heap, klass);
    if (!heap_is(heap, mirror, IS_CLASS))
        return 0;
    *offset = heap_class(heap, mirror)->bytes;
    *first = mirror + *offset;
    remote_addr count = mirror + vm_static(heap->vm, heap->vm->mirror_statics_offset);
    return (uint32_t)memory_uint(heap->memory, count, 4) % MAX_STATICS;
}

/* An attempt goes on where the last one was cut short. */
static void search_statics(void *context, unsigned)
{
    struct search *search = context;
    struct heap *heap = search->heap;
    while (search->next_class < search->classes->len && !is_over(search)) {
        remote_addr address = g_array_index(search->classes, remote_addr, search->next_class);
        remote_addr first = 0;
        uint32_t offset = 0;
        uint32_t count = static_references(heap, address, &first, &offset);
        for (uint32_t at = 0; at < count * heap->reference_bytes; at += heap->reference_bytes) {
            uint64_t id = key_id(search->survey, heap_load(heap, first + at));
            if (id && !heap_raced(heap))
                name_key(search->keys, heap, id, classes_at(heap->classes, address), offset + at,
                         true);
        }
        search->next_class += !heap_raced(heap);
    }
}

static void reach(struct search *search, oop object)
{
    if (object && search->objects->len < search->limit &&
        g_hash_table_add(search->seen, as_key(object)))
        g_array_append_val(search->objects, object);
}

static void reach_roots(struct search *search)
{
    struct heap *heap = search->heap;
    struct reading *reading = search->survey->reading;
    for (unsigned i = 0; i < MIN(reading->threads->len, MAX_ROOT_THREADS); i++) {
        struct frames frames = frames_of(reading, reading_thread(reading, i));
        while (frames_next(&frames)) {
            oop locals[FRAME_LOCALS];
            for (unsigned j = 0, count = frames_locals(&frames, locals); j < count; j++)
                reach(search, locals[j]);
        }
    }
    FOR_EACH_VALUE (const remote_addr, address, search->classes) {
        remote_addr first = 0;
        uint32_t offset = 0;
        for (uint64_t i = 0, count = static_references(heap, *address, &first, &offset); i < count;
             i++)
            reach(search, heap_load(heap, first + i * heap->reference_bytes));
    }
}

static void search_object(struct search *search, oop object, bool go_on)
{
    const uint64_t barren = TRAIT(IS_STRING) | TRAIT(IS_CLASS) | TRAIT(IS_LOADER) |
                            TRAIT(IS_MODULE) | TRAIT(IS_REFERENCE);
    struct heap *heap = search->heap;
    struct klass *klass = heap_class(heap, object);
    if (!klass || klass->traits & barren)
        return;
    uint32_t length = go_on && klass->holds_references ? heap_length(heap, object) : 0;
    for (uint32_t i = 0; i < MIN(length, MAX_ELEMENTS); i++)
        reach(search, heap_element(heap, object, i));
    const GArray *offsets = klass_references(heap->classes, klass);
    FOR_EACH_VALUE (const uint32_t, offset, offsets) {
        oop inner = heap_load(heap, object + *offset);
        uint64_t id = key_id(search->survey, inner);
        // A map's entry that holds a key is not its declaration.
        if (id && !heap_raced(heap) && !g_str_has_suffix(klass->type, "$Node"))
            name_key(search->keys, heap, id, klass, *offset, false);
        else if (go_on)
            reach(search, inner);
    }
}

static void search_instances(void *context, unsigned attempt)
{
    struct search *search = context;
    GArray *objects = search->objects;
    g_array_set_size(objects, 0);
    g_hash_table_remove_all(search->seen);
    search->limit = MAX_KEY_SEARCH_OBJECTS >> MIN(attempt, 8);
    reach_roots(search);
    for (unsigned distance = 1, at = 0; at < objects->len && !is_over(search); distance++) {
        for (unsigned end = objects->len, start = at; at < end && !is_over(search); at++) {
            if ((at - start) % PREFETCH_OBJECTS == 0)
                heap_prefetch(search->heap, &g_array_index(objects, oop, at),
                              MIN(end - at, PREFETCH_OBJECTS), sizeof(oop));
            search_object(search, g_array_index(objects, oop, at), distance < MAX_KEY_DISTANCE);
        }
    }
}

void keys_search(struct keys *keys, const struct survey *survey)
{
    struct heap *heap = survey->heap;
    if (keys->rested++ < keys->pause || g_hash_table_size(keys->wanted) == 0 ||
        !heap->vm->mirror_statics_offset.present)
        return;
    keys->pause = MIN(keys->pause * 2 + 1, LONGEST_PAUSE);
    keys->rested = 1;
    g_autoptr(GArray) classes =
        classes_below(heap->classes, vm_static(heap->vm, heap->vm->object_class));
    g_autoptr(GHashTable) seen = address_table_new(nullptr);
    g_autoptr(GArray) objects = ARRAY_OF(oop);
    struct search search = {keys, survey, heap, classes, .seen = seen, .objects = objects};
    if (heap_read_unit(heap, search_statics, &search) &&
        (is_over(&search) || heap_read_unit(heap, search_instances, &search)))
        g_hash_table_remove_all(keys->wanted);
}

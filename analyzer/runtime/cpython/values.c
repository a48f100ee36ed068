#include "runtime/cpython/values.h"

#include "base/limits.h"
#include "runtime/cpython/containers.h"

enum {
    HASHED_BYTES = 256,
    SHARED = 1,
    FIRST_HOLDER = 2,
};

struct scales {
    struct objects *objects;
    const struct catalog *catalog;
    GHashTable *holders; /* of each object: SHARED, or its holder plus FIRST_HOLDER */
    GHashTable *counted;
    GHashTable *borders; /* by type: whether a walk stops at its objects */
    GArray *pending;
    unsigned allowance; /* objects for each value */
    bool cut;
};

static bool is_border(struct scales *scales, remote_addr object)
{
    const struct type *type = type_of(scales->objects, object);
    gpointer known = nullptr;
    if (!type)
        return true;
    if (g_hash_table_lookup_extended(scales->borders, type, nullptr, &known))
        return known != nullptr;
    bool border = type->shape == SHAPE_NONE || type->shape == SHAPE_TYPE ||
                  type->shape == SHAPE_MODULE || type->shape == SHAPE_CODE ||
                  type->shape == SHAPE_FUNCTION || type->shape == SHAPE_BUILTIN;
    for (const struct type *base = type; base && !border; base = base->base)
        border = catalog_lists(scales->catalog->shared_types, base->name);
    g_hash_table_insert(scales->borders, (gpointer)type, as_key(border));
    return border;
}

static bool add_pending(struct scales *scales, remote_addr object)
{
    scales->cut |= scales->pending->len >= scales->allowance;
    if (object && !scales->cut)
        g_array_append_val(scales->pending, object);
    return !scales->cut;
}

static void add_children(struct scales *scales, remote_addr object)
{
    struct objects *objects = scales->objects;
    struct items items;
    items_open(objects, object, &items);
    for (remote_addr item; (item = items_next(objects, &items)) && add_pending(scales, item);)
        continue;
    struct entries entries = dict_entries(objects, object);
    while (entries_next(objects, &entries) && add_pending(scales, entries.key))
        add_pending(scales, entries.value);
    entries = attribute_entries(objects, object);
    while (entries_next(objects, &entries) && add_pending(scales, entries.value))
        continue;
    for (const struct type *type = type_of(objects, object); type; type = type->base)
        FOR_EACH_VALUE (const struct slot, slot, type->slots)
            add_pending(scales, memory_word(objects->memory, object + slot->offset));
}

/* As sys.getsizeof(), less the room that a container has to spare. */
static uint64_t own_bytes(struct objects *objects, remote_addr object)
{
    const struct type *type = type_of(objects, object);
    struct characters characters;
    if (characters_find(objects, object, &characters))
        return type->size + MIN(characters.count, UINT64_C(1) << 40) * characters.width;
    uint64_t words = attribute_entries(objects, object).left;
    uint64_t per_item = type->shape == SHAPE_DICT || type->shape == SHAPE_SET ? 4 : 1;
    return type->size + (words + (uint64_t)MAX(length_of(objects, object), 0) * per_item) * WORD;
}

static uint64_t content_hash(struct objects *objects, remote_addr object)
{
    struct characters characters;
    int64_t number = 0;
    if (int_read(objects, object, &number))
        return (uint64_t)number;
    if (shape_of(objects, object) == SHAPE_FLOAT)
        return body_word(objects, object, 0);
    if (!characters_find(objects, object, &characters))
        return 0;
    uint64_t words[HASHED_BYTES / WORD] = {};
    uint64_t hash = characters.count;
    memory_read(objects->memory, characters.data, words,
                MIN(MIN(characters.count, sizeof words) * characters.width, sizeof words));
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        hash = hash_mix(hash, words[i]);
    return hash;
}

static bool is_empty(struct objects *objects, remote_addr object)
{
    int64_t number = 0;
    if (!is_something(objects, object) || length_of(objects, object) == 0)
        return true;
    if (int_read(objects, object, &number))
        return number == 0;
    return false;
}

static void begin(struct scales *scales, const struct held_value *value)
{
    g_array_set_size(scales->pending, 0);
    scales->cut = false;
    add_pending(scales, value->object);
}

static void claim(struct scales *scales, const struct held_value *value)
{
    uint64_t own = value->holder + FIRST_HOLDER;
    begin(scales, value);
    for (guint at = 0; at < scales->pending->len; at++) {
        remote_addr object = g_array_index(scales->pending, remote_addr, at);
        uint64_t holder = from_key(g_hash_table_lookup(scales->holders, as_key(object)));
        if (holder == own || is_border(scales, object))
            continue;
        g_hash_table_insert(scales->holders, as_key(object), as_key(holder ? SHARED : own));
        if (!holder)
            add_children(scales, object);
    }
}

static void weigh(struct scales *scales, struct held_value *value, uint64_t hash)
{
    struct objects *objects = scales->objects;
    uint64_t bytes = 0;
    begin(scales, value);
    for (guint at = 0; at < scales->pending->len; at++) {
        remote_addr object = g_array_index(scales->pending, remote_addr, at);
        if (is_border(scales, object))
            continue;
        // Small numbers and constant strings are shared, but they are contents all the same.
        hash = hash_mix(hash, content_hash(objects, object));
        if (from_key(g_hash_table_lookup(scales->holders, as_key(object))) == SHARED ||
            !g_hash_table_add(scales->counted, as_key(object)))
            continue;
        bytes += own_bytes(objects, object);
        add_children(scales, object);
    }
    value->local.bytes = (int64_t)bytes;
    value->local.size_cut = scales->cut;
    value->local.empty = is_empty(objects, value->object);
    value->local.fingerprint = (uint32_t)(hash >> 32);
}

void python_weigh_values(struct objects *objects, const struct catalog *catalog, uint64_t salt,
                         GArray *values)
{
    g_autoptr(GHashTable) holders = address_table_new(nullptr);
    g_autoptr(GHashTable) counted = address_table_new(nullptr);
    g_autoptr(GHashTable) borders = address_table_new(nullptr);
    g_autoptr(GArray) pending = ARRAY_OF(remote_addr);
    unsigned containers = 1;
    FOR_EACH_VALUE (const struct held_value, value, values)
        containers += shape_of(objects, value->object) == SHAPE_OTHER ||
                      shape_of(objects, value->object) >= SHAPE_TUPLE;
    struct scales scales = {objects,
                            catalog,
                            holders,
                            counted,
                            borders,
                            pending,
                            CLAMP(MAX_POOL_VALUE_OBJECTS / containers, 1, MAX_VALUE_OBJECTS),
                            false};
    FOR_EACH_VALUE (const struct held_value, value, values)
        claim(&scales, value);
    FOR_EACH_VALUE (struct held_value, value, values)
        weigh(&scales, value, salt);
}

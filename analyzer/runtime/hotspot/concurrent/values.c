#include "runtime/hotspot/concurrent/values.h"

#include "runtime/hotspot/concurrent/lore.h"

enum {
    MIN_VALUE_OBJECTS = 16, /* each value gets these, whatever is left of the budget */
    ELEMENTS_PER_OBJECT = 16,
    PREFETCH_OBJECTS = 256,
    MAX_CONTENT_DEPTH = 6,
    PRINT_OBJECTS = 64,
    PRINT_TEXT_BYTES = 256,
    EMPTY_OBJECTS = 32,
    MAX_EMPTY_SLOTS = 4096,
};

struct node {
    oop object;
    uint64_t bytes;
    unsigned value; /* the first that reached it */
    bool shared;
    bool expanded;
};

struct walk_state {
    const struct survey *survey;
    struct heap *heap;
    GArray *values;
    GArray *nodes;
    GHashTable *positions; /* of the nodes, plus one */
    GArray *shared;        /* objects that several owners reach */
    unsigned value;
    int64_t left;
};

typedef void (*reference_visitor)(struct walk_state *walk, oop object);

static struct node *node_at(const struct walk_state *walk, unsigned position)
{
    return &g_array_index(walk->nodes, struct node, position);
}

static struct local_value *value_at(const struct walk_state *walk, unsigned position)
{
    return &g_array_index(walk->values, struct local_value, position);
}

static struct node *node_of(const struct walk_state *walk, oop object)
{
    uint64_t position = from_key(g_hash_table_lookup(walk->positions, as_key(object)));
    return position ? node_at(walk, (unsigned)position - 1) : NULL;
}

static bool is_boundary(const struct survey *survey, struct klass *klass)
{
    return klass->traits & TRAIT(IS_REFERENCE) || class_roles(survey, klass)->is_shared;
}

static bool is_direct_buffer(struct heap *heap, oop object)
{
    return heap_is(heap, object, IS_BUFFER) && heap_field(heap, object, "att");
}

/* A direct buffer owns its memory unless it is a view of another, or of a file. */
static uint64_t own_bytes(struct heap *heap, oop object)
{
    bool owns_memory = is_direct_buffer(heap, object) && !heap_ref(heap, object, "att") &&
                       !heap_ref(heap, object, "fd");
    return heap_size(heap, object) +
           (owns_memory ? (uint64_t)heap_int(heap, object, "capacity", 0) & INT32_MAX : 0);
}

/* Returns whether the budget lasted for all of them. */
static bool visit_references(struct walk_state *walk, oop object, reference_visitor visit)
{
    struct heap *heap = walk->heap;
    struct klass *klass = heap_class(heap, object);
    // A direct buffer refers only to what it is a view of, such as a whole chunk of an allocator.
    if (!klass || is_boundary(walk->survey, klass) || is_direct_buffer(heap, object))
        return true;
    const GArray *offsets = klass_references(heap->classes, klass);
    FOR_EACH_VALUE (const uint32_t, offset, offsets)
        visit(walk, heap_load(heap, object + *offset));
    uint32_t length = klass->holds_references ? heap_length(heap, object) : 0;
    for (uint64_t i = 0; i < length; i++) {
        if (i % ELEMENTS_PER_OBJECT == ELEMENTS_PER_OBJECT - 1 && walk->left-- <= 0)
            return false;
        visit(walk, heap_load(heap, object + klass->bytes + i * heap->reference_bytes));
    }
    return true;
}

static void share(struct walk_state *walk, oop object)
{
    struct node *node = object ? node_of(walk, object) : NULL;
    if (node && !node->shared) {
        node->shared = true;
        g_array_append_val(walk->shared, object);
    }
}

static void reach(struct walk_state *walk, oop object)
{
    const struct node *known = object ? node_of(walk, object) : NULL;
    if (known && value_at(walk, known->value)->owner != value_at(walk, walk->value)->owner)
        share(walk, object);
    if (known || !object)
        return;
    struct node node = {.object = object, .value = walk->value};
    g_array_append_val(walk->nodes, node);
    g_hash_table_insert(walk->positions, as_key(object), as_key(walk->nodes->len));
    walk->left--;
}

static void walk_value(struct walk_state *walk)
{
    unsigned at = walk->nodes->len;
    reach(walk, value_at(walk, walk->value)->object);
    for (unsigned fetched = at + 1; at < walk->nodes->len && !heap_raced(walk->heap); at++) {
        if (at == fetched) {
            fetched = MIN(walk->nodes->len, at + PREFETCH_OBJECTS);
            heap_prefetch(walk->heap, &node_at(walk, at)->object, fetched - at,
                          sizeof(struct node));
        }
        oop object = node_at(walk, at)->object;
        node_at(walk, at)->bytes = own_bytes(walk->heap, object);
        bool expanded = walk->left > 0 && visit_references(walk, object, reach);
        node_at(walk, at)->expanded = expanded;
    }
}

static int64_t collection_size(struct heap *heap, oop collection)
{
    static const char *const names[] = {"size", "count", "elementCount"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        int64_t size = heap_int(heap, collection, names[i], UNKNOWN);
        if (size != UNKNOWN)
            return size;
    }
    return UNKNOWN;
}

static bool has_set_primitive(struct heap *heap, oop object, struct klass *klass)
{
    for (; klass; klass = klass->super) {
        const GArray *fields = klass_fields(heap->classes, klass);
        FOR_EACH_VALUE (const struct field, field, fields)
            if (field->width && !field->is_static && heap_primitive(heap, object, field))
                return true;
    }
    return false;
}

static bool is_on_path(const oop *path, unsigned depth, oop object)
{
    for (unsigned i = 0; i < depth; i++)
        if (path[i] == object)
            return true;
    return false;
}

/* A container that has been cleared, or a holder of nothing but such containers. */
// NOLINTNEXTLINE(misc-no-recursion): bounded by MAX_CONTENT_DEPTH
static bool is_empty(struct walk_state *walk, oop object, oop *path, unsigned depth)
{
    struct heap *heap = walk->heap;
    struct klass *klass = heap_class(heap, object);
    // A synchronized map is its own lock, and a map's views refer back to it.
    if (!klass || is_on_path(path, depth, object))
        return true;
    if (is_boundary(walk->survey, klass))
        return depth > 0 && !(klass->traits & TRAIT(IS_ENUM));
    if (klass->traits & TRAIT(IS_STRING))
        return heap_length(heap, heap_ref(heap, object, "value")) == 0;
    bool is_collection = klass->traits & TRAIT(IS_COLLECTION);
    int64_t size = is_collection || class_roles(walk->survey, klass)->is_library
                       ? collection_size(heap, object)
                       : UNKNOWN;
    if (size != UNKNOWN)
        return size == 0;
    uint32_t length = heap_length(heap, object);
    if (depth == MAX_CONTENT_DEPTH || walk->left-- <= 0 || length > MAX_EMPTY_SLOTS ||
        (depth == 0 && klass->traits & TRAIT(IS_NUMBER)) ||
        (!is_collection && has_set_primitive(heap, object, klass)))
        return false;
    path[depth] = object;
    for (uint32_t i = 0; i < length; i++)
        if (!klass->holds_references ||
            !is_empty(walk, heap_element(heap, object, i), path, depth + 1))
            return false;
    const GArray *offsets = klass_references(heap->classes, klass);
    FOR_EACH_VALUE (const uint32_t, offset, offsets)
        if (!is_empty(walk, heap_load(heap, object + *offset), path, depth + 1))
            return false;
    return true;
}

static uint64_t mix_text(struct heap *heap, oop string, uint64_t hash)
{
    oop array = heap_ref(heap, string, "value");
    const struct klass *klass = heap_class(heap, array);
    uint64_t bytes = klass ? (uint64_t)heap_length(heap, array) << klass->element_shift : 0;
    for (uint64_t at = 0; at < MIN(bytes, PRINT_TEXT_BYTES); at += WORD_BYTES)
        hash = hash_mix(hash, memory_uint(heap->memory, array + klass->bytes + at, bytes - at));
    return hash_mix(hash, bytes);
}

/*
 * Text and final fields say whose request it is. Primitive arrays and mutable numbers are left
 * out, or every reused buffer and counter would look like the state of a new request.
 */
// NOLINTNEXTLINE(misc-no-recursion): bounded by MAX_CONTENT_DEPTH
static uint64_t mix_object(struct walk_state *walk, oop object, unsigned depth, uint64_t hash)
{
    struct heap *heap = walk->heap;
    struct klass *klass = heap_class(heap, object);
    if (!klass || depth > MAX_CONTENT_DEPTH || walk->left-- <= 0)
        return hash;
    if (klass->traits & TRAIT(IS_STRING))
        return mix_text(heap, object, hash);
    const struct node *node = node_of(walk, object);
    bool is_common = depth > 0 && node && node->shared && !(klass->traits & TRAIT(IS_NUMBER));
    if (is_common || is_boundary(walk->survey, klass) || klass->traits & TRAIT(IS_BUFFER))
        return hash;
    for (struct klass *owner = klass; owner; owner = owner->super) {
        const GArray *fields = klass_fields(heap->classes, owner);
        FOR_EACH_VALUE (const struct field, field, fields)
            if (field->width && field->is_final && !field->is_static)
                hash = hash_mix(hash, (uint64_t)heap_primitive(heap, object, field));
    }
    const GArray *offsets = klass_references(heap->classes, klass);
    FOR_EACH_VALUE (const uint32_t, offset, offsets)
        hash = mix_object(walk, heap_load(heap, object + *offset), depth + 1, hash);
    uint32_t length = klass->holds_references ? heap_length(heap, object) : 0;
    for (uint32_t i = 0; i < MIN(length, PRINT_OBJECTS); i++)
        hash = mix_object(walk, heap_element(heap, object, i), depth + 1, hash);
    return hash;
}

static void sum_up(struct walk_state *walk, uint64_t salt)
{
    FOR_EACH_VALUE (const struct node, node, walk->nodes) {
        struct local_value *value = value_at(walk, node->value);
        if (node->shared || node->object == value->object)
            continue;
        value->local.bytes += (int64_t)node->bytes;
        value->local.size_cut |= !node->expanded;
    }
    FOR_EACH_VALUE (struct local_value, value, walk->values) {
        const struct node *root = node_of(walk, value->object);
        bool own = root && !root->shared && value_at(walk, root->value) == value;
        value->local.bytes += own ? (int64_t)root->bytes : 0;
        value->local.size_cut |= own && !root->expanded;
        walk->left = EMPTY_OBJECTS;
        value->local.empty = is_empty(walk, value->object, (oop[MAX_CONTENT_DEPTH]){0}, 0);
        walk->left = value->key ? PRINT_OBJECTS : 0;
        value->local.fingerprint =
            (uint32_t)hash_mix(mix_object(walk, value->object, 0, salt), ~salt);
    }
}

unsigned values_measure(const struct survey *survey, GArray *values, unsigned budget, uint64_t salt)
{
    g_autoptr(GArray) nodes = ARRAY_OF(struct node);
    g_autoptr(GArray) shared = ARRAY_OF(oop);
    g_autoptr(GHashTable) positions = address_table_new(NULL);
    struct walk_state walk = {survey, survey->heap, values, nodes, positions, shared, 0, 0};
    int64_t spent = 0;
    for (; walk.value < values->len; walk.value++) {
        int64_t allowed = CLAMP(budget - spent, MIN_VALUE_OBJECTS, MAX_VALUE_OBJECTS);
        walk.left = allowed;
        walk_value(&walk);
        spent += allowed - walk.left;
    }
    // What a shared object refers to is shared too, though only one owner has walked it.
    walk.left = spent;
    for (guint i = 0; i < shared->len; i++)
        visit_references(&walk, g_array_index(shared, oop, i), share);
    sum_up(&walk, salt);
    return (unsigned)spent;
}

#include "runtime/hotspot/concurrent/values.h"

enum {
    MAX_CONTENT_DEPTH = 6,
    PRINT_OBJECTS = 64,
    PRINT_TEXT_BYTES = 256,
    EMPTY_OBJECTS = 32,
    MAX_EMPTY_SLOTS = 4096,
};

struct inspection {
    const struct survey *survey;
    struct heap *heap;
    const struct sizes *sizes;
    int64_t left;
};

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
// Recursion is bounded by MAX_CONTENT_DEPTH.
static bool is_empty(struct inspection *walk, oop object, oop *path, unsigned depth)
{
    struct heap *heap = walk->heap;
    struct klass *klass = heap_class(heap, object);
    // A synchronized map is its own lock, and a map's views refer back to it.
    if (!klass || is_on_path(path, depth, object))
        return true;
    if (class_is_boundary(walk->survey, klass))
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
// Recursion is bounded by MAX_CONTENT_DEPTH.
static uint64_t mix_object(struct inspection *walk, oop object, unsigned depth, uint64_t hash)
{
    struct heap *heap = walk->heap;
    struct klass *klass = heap_class(heap, object);
    if (!klass || depth > MAX_CONTENT_DEPTH || walk->left-- <= 0)
        return hash;
    if (klass->traits & TRAIT(IS_STRING))
        return mix_text(heap, object, hash);
    bool is_common =
        depth > 0 && sizes_is_shared(walk->sizes, object) && !(klass->traits & TRAIT(IS_NUMBER));
    if (is_common || class_is_boundary(walk->survey, klass) || klass->traits & TRAIT(IS_BUFFER))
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

void values_measure(const struct survey *survey, GArray *values, unsigned budget, uint64_t salt)
{
    g_autoptr(Sizes) sizes = sizes_new(survey, values, budget);
    struct inspection walk = {survey, survey->heap, sizes, 0};
    FOR_EACH_VALUE (struct local_value, value, values) {
        walk.left = EMPTY_OBJECTS;
        value->local.empty = is_empty(&walk, value->object, (oop[MAX_CONTENT_DEPTH]){}, 0);
        walk.left = value->key ? PRINT_OBJECTS : 0;
        value->local.fingerprint =
            (uint32_t)hash_mix(mix_object(&walk, value->object, 0, salt), ~salt);
    }
}

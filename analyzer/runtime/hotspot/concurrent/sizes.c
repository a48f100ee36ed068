#include "runtime/hotspot/concurrent/sizes.h"

#include "base/limits.h"

/* No heap is larger, and sums of such figures cannot overflow. */

enum {
    MIN_VALUE_OBJECTS = 8, /* each value gets these, whatever its owner has left */
    PREFETCH_OBJECTS = 256,
    /* What one object of the budget buys in an array, and what to leave for each element. */
    SLOTS_PER_OBJECT = 64,
    OBJECTS_PER_ELEMENT = 12,
    MIN_SAMPLES = 8,
};

struct node {
    oop object;
    const struct klass *klass;
    uint64_t bytes; /* at the end, with those of the nodes below it */
    unsigned value; /* the first that reached it */
    unsigned first_child;
    unsigned children;
    unsigned elements; /* of an array that was sampled; otherwise 0 */
    unsigned samples;
    unsigned kin; /* itself, and those of its class that it links to, as in a list */
    bool shared;
    bool cut;
};

struct sizes {
    const struct survey *survey;
    struct heap *heap;
    GArray *values;
    GArray *nodes;
    GHashTable *positions; /* of the nodes, plus one */
    GArray *shared;        /* objects that several owners reach */
    unsigned value;
    int64_t left;
};

static struct node *node_at(const struct sizes *walk, unsigned position)
{
    return &g_array_index(walk->nodes, struct node, position);
}

static struct local_value *value_at(const struct sizes *walk, unsigned position)
{
    return &g_array_index(walk->values, struct local_value, position);
}

static struct node *node_of(const struct sizes *walk, oop object)
{
    uint64_t position = from_key(g_hash_table_lookup(walk->positions, as_key(object)));
    return position ? node_at(walk, (unsigned)position - 1) : nullptr;
}

bool class_is_boundary(const struct survey *survey, struct klass *klass)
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

int64_t collection_size(struct heap *heap, oop collection)
{
    static const char *const names[] = {"size", "count", "elementCount"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        int64_t size = heap_int(heap, collection, names[i], UNKNOWN);
        if (size != UNKNOWN)
            return size;
    }
    return UNKNOWN;
}

static void share(struct sizes *walk, oop object)
{
    struct node *node = object ? node_of(walk, object) : nullptr;
    if (node && !node->shared) {
        node->shared = true;
        g_array_append_val(walk->shared, object);
    }
}

static void reach(struct sizes *walk, oop object)
{
    const struct node *known = object ? node_of(walk, object) : nullptr;
    if (known && value_at(walk, known->value)->owner != value_at(walk, walk->value)->owner)
        share(walk, object);
    if (known || !object)
        return;
    struct node node = {.object = object, .value = walk->value};
    g_array_append_val(walk->nodes, node);
    g_hash_table_insert(walk->positions, as_key(object), as_key(walk->nodes->len));
    walk->left--;
}

/* A power of two, so that a list that grows is sampled at the same places again. */
static uint64_t stride_for(uint64_t count, int64_t most)
{
    uint64_t stride = 1;
    while (count / stride > (uint64_t)MAX(most, MIN_SAMPLES))
        stride *= 2;
    return stride;
}

/* A long array's elements are counted, but only some are walked. */
static void reach_elements(struct sizes *walk, unsigned position)
{
    struct heap *heap = walk->heap;
    const struct node array = *node_at(walk, position);
    uint64_t length = heap_length(heap, array.object);
    remote_addr first = array.object + array.klass->bytes;
    uint64_t step = stride_for(length, walk->left * SLOTS_PER_OBJECT);
    uint64_t found = 0;
    for (uint64_t i = 0; i < length; i += step)
        found += heap_load(heap, first + i * heap->reference_bytes) != 0;
    uint64_t stride = stride_for(found, walk->left / OBJECTS_PER_ELEMENT);
    unsigned samples = 0;
    for (uint64_t i = 0, seen = 0; i < length && seen < found; i += step) {
        oop element = heap_load(heap, first + i * heap->reference_bytes);
        if (element && seen++ % stride == 0) {
            reach(walk, element);
            samples++;
        }
    }
    walk->left -= (int64_t)(length / step / SLOTS_PER_OBJECT / OBJECTS_PER_ELEMENT);
    node_at(walk, position)->samples = samples;
    node_at(walk, position)->elements = step * stride > 1 ? (unsigned)(found * step) : 0;
}

static bool leads_on(const struct sizes *walk, oop object, struct klass *klass)
{
    // A direct buffer refers only to what it is a view of, such as a whole chunk of an allocator.
    return klass && !class_is_boundary(walk->survey, klass) &&
           !is_direct_buffer(walk->heap, object);
}

static void expand(struct sizes *walk, unsigned position)
{
    struct heap *heap = walk->heap;
    struct node *node = node_at(walk, position);
    oop object = node->object;
    struct klass *klass = heap_class(heap, object);
    node->klass = klass;
    node->bytes = own_bytes(heap, object);
    if (!leads_on(walk, object, klass))
        return;
    const GArray *offsets = klass_references(heap->classes, klass);
    node->cut = walk->left <= 0 && (offsets->len > 0 || klass->holds_references);
    if (node->cut)
        return;
    unsigned first = node->first_child = walk->nodes->len;
    FOR_EACH_VALUE (const uint32_t, offset, offsets)
        reach(walk, heap_load(heap, object + *offset));
    if (klass->holds_references)
        reach_elements(walk, position);
    node_at(walk, position)->children = walk->nodes->len - first;
}

static void walk_value(struct sizes *walk)
{
    unsigned at = walk->nodes->len;
    reach(walk, value_at(walk, walk->value)->object);
    for (unsigned fetched = at + 1; at < walk->nodes->len && !heap_raced(walk->heap); at++) {
        if (at == fetched) {
            fetched = MIN(walk->nodes->len, at + PREFETCH_OBJECTS);
            heap_prefetch(walk->heap, &node_at(walk, at)->object, fetched - at,
                          sizeof(struct node));
        }
        expand(walk, at);
    }
}

/* What a shared object refers to is shared too, though only one owner has walked it. */
static void spread_sharing(struct sizes *walk)
{
    struct heap *heap = walk->heap;
    for (guint i = 0; i < walk->shared->len; i++) {
        const struct node *node = node_of(walk, g_array_index(walk->shared, oop, i));
        for (unsigned child = 0; child < node->children; child++)
            share(walk, node_at(walk, node->first_child + child)->object);
        struct klass *klass = heap_class(heap, node->object);
        if (!leads_on(walk, node->object, klass))
            continue;
        const GArray *offsets = klass_references(heap->classes, klass);
        FOR_EACH_VALUE (const uint32_t, offset, offsets)
            share(walk, heap_load(heap, node->object + *offset));
    }
}

static int ascending(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left;
    uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/*
 * What the elements that were not walked would add. Each counts as the median of those that were,
 * so that one large element, or a shared one, is not multiplied.
 */
static uint64_t unwalked_bytes(const struct sizes *walk, const struct node *node)
{
    int64_t elements = node->elements;
    bool is_linked = !elements && node->cut && node->klass->traits & TRAIT(IS_COLLECTION);
    if (is_linked)
        elements = collection_size(walk->heap, node->object);
    if (elements <= 0)
        return 0;
    g_autoptr(GArray) sizes = ARRAY_OF(uint64_t);
    g_array_set_size(sizes, node->samples - MIN(node->children, node->samples));
    elements -= sizes->len;
    for (unsigned i = 0; i < node->children; i++) {
        const struct node *child = node_at(walk, node->first_child + i);
        if (is_linked && child->klass && child->klass->is_array)
            return 0;
        uint64_t bytes = child->bytes / MAX(child->kin, 1);
        if (!is_linked || child->kin >= MIN_SAMPLES)
            g_array_append_val(sizes, bytes);
        elements -= child->kin;
    }
    g_array_sort(sizes, ascending);
    if (elements <= 0 || sizes->len == 0)
        return 0;
    return MIN(g_array_index(sizes, uint64_t, (sizes->len - 1) / 2), INT32_MAX) *
           (uint64_t)elements;
}

static void sum_up(struct sizes *walk)
{
    // Children come after their parents.
    for (unsigned at = walk->nodes->len; at-- > 0;) {
        struct node *node = node_at(walk, at);
        node->kin = 1;
        if (node->shared) {
            node->bytes = 0;
            node->cut = false;
            continue;
        }
        for (unsigned i = 0; i < node->children; i++) {
            const struct node *child = node_at(walk, node->first_child + i);
            node->bytes = MIN(node->bytes + child->bytes, MAX_VALUE_BYTES);
            node->cut |= child->cut;
            node->kin += child->klass == node->klass ? child->kin : 0;
        }
        node->bytes = MIN(node->bytes + unwalked_bytes(walk, node), MAX_VALUE_BYTES);
    }
    FOR_EACH_VALUE (struct local_value, value, walk->values) {
        const struct node *root = node_of(walk, value->object);
        bool own = root && !root->shared && value_at(walk, root->value) == value;
        value->local.bytes = own ? (int64_t)root->bytes : 0;
        value->local.size_cut = own && root->cut;
    }
}

struct sizes *sizes_new(const struct survey *survey, GArray *values, unsigned budget)
{
    struct sizes *walk = g_new(struct sizes, 1);
    *walk = (struct sizes){survey,
                           survey->heap,
                           values,
                           ARRAY_OF(struct node),
                           address_table_new(nullptr),
                           ARRAY_OF(oop),
                           0,
                           0};
    for (int64_t left = 0; walk->value < values->len; walk->value++) {
        unsigned owner = value_at(walk, walk->value)->owner;
        if (walk->value == 0 || value_at(walk, walk->value - 1)->owner != owner)
            left = budget;
        // Each value takes at most half, so that one large one does not hide the next.
        int64_t allowed = walk->left = CLAMP(left / 2, MIN_VALUE_OBJECTS, MAX_VALUE_OBJECTS);
        walk_value(walk);
        left -= allowed - walk->left;
    }
    spread_sharing(walk);
    sum_up(walk);
    return walk;
}

void sizes_free(struct sizes *sizes)
{
    g_array_unref(sizes->nodes);
    g_hash_table_unref(sizes->positions);
    g_array_unref(sizes->shared);
    g_free(sizes);
}

bool sizes_is_shared(const struct sizes *sizes, oop object)
{
    const struct node *node = node_of(sizes, object);
    return node && node->shared;
}

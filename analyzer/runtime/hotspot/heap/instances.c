#include "runtime/hotspot/heap/instances.h"

#include "base/each.h"
#include "base/limits.h"
#include "runtime/hotspot/heap/spaces.h"

enum {
    PIECE_BYTES = 256 << 10,
    FILTER_BITS = 16,
    FORWARDED = 3,
};

struct search {
    struct heap *heap;
    const struct instance_visitor *visitor;
    GHashTable *wanted;               /* from the class's bits in a header to the class */
    uint8_t filter[1 << FILTER_BITS]; /* set for the hashes of those bits */
    GArray *spaces;
    struct space piece;
    bool cut;
    uint64_t words[PIECE_BYTES / WORD_BYTES];
};

static size_t filter_index(uint64_t bits)
{
    return (bits * UINT64_C(0x9e3779b97f4a7c15)) >> (64 - FILTER_BITS);
}

static void consider(struct search *search, uint64_t bits, oop object)
{
    struct heap *heap = search->heap;
    struct klass *klass = g_hash_table_lookup(search->wanted, as_key(bits));
    // A collector leaves the new address in the header of a copy that it has abandoned.
    if (klass && heap_class(heap, object) == klass &&
        (memory_word(heap->memory, object) & FORWARDED) != FORWARDED)
        search->visitor->visit(search->visitor->context, object, klass);
}

static void search_piece(void *context, unsigned attempt)
{
    struct search *search = context;
    struct class_encoding encoding = search->heap->encoding;
    remote_addr start = search->piece.start;
    size_t wanted = search->piece.end - start;
    if (attempt > 0)
        search->visitor->end_piece(search->visitor->context, false);
    size_t bytes = target_read_prefix(search->heap->vm->target, start, search->words, wanted);
    // A live JVM may have given the memory back since its spaces were listed.
    search->cut |= bytes < wanted && target_is_core(search->heap->vm->target);
    for (size_t i = 0; i < bytes / WORD_BYTES; i++) {
        uint64_t bits = search->words[i] >> encoding.shift & encoding.mask;
        if (G_UNLIKELY(search->filter[filter_index(bits)]))
            consider(search, bits, start + i * WORD_BYTES - encoding.offset);
    }
}

static void list_spaces(void *context, unsigned)
{
    struct search *search = context;
    g_clear_pointer(&search->spaces, g_array_unref);
    search->spaces = spaces_in_use(search->heap);
}

static const char *search_spaces(struct search *search)
{
    const char *outrun = "the collector left no time to scan the heap";
    uint64_t total = 0;
    if (!heap_read_unit(search->heap, list_spaces, search))
        return outrun;
    if (!search->spaces)
        return "the heap of this JVM's collector cannot be scanned";
    FOR_EACH_VALUE (const struct space, space, search->spaces) {
        total += MIN(space->end - space->start, MAX_HEAP_BYTES);
        if (total >= MAX_HEAP_BYTES)
            return "the JVM's record of its heap is damaged";
        for (remote_addr at = space->start; at < space->end; at = search->piece.end) {
            search->piece = (struct space){at, at + MIN(space->end - at, PIECE_BYTES)};
            bool valid = heap_read_unit(search->heap, search_piece, search);
            search->visitor->end_piece(search->visitor->context, valid);
            if (!valid)
                return outrun;
        }
    }
    return search->cut ? "part of the heap is missing from the core" : nullptr;
}

const char *instances_find(struct heap *heap, const GPtrArray *classes,
                           const struct instance_visitor *visitor)
{
    g_autofree struct search *search = g_new0(struct search, 1);
    g_autoptr(GHashTable) wanted = address_table_new(nullptr);
    search->heap = heap;
    search->visitor = visitor;
    search->wanted = wanted;
    FOR_EACH (struct klass, klass, classes) {
        uint64_t bits = heap_class_bits(heap, klass);
        g_hash_table_insert(wanted, as_key(bits), klass);
        search->filter[filter_index(bits)] = 1;
    }
    const char *unread = search_spaces(search);
    g_clear_pointer(&search->spaces, g_array_unref);
    return unread;
}

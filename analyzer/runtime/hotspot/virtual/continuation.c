#include "runtime/hotspot/virtual/continuation.h"

enum {
    FINGERPRINT_WORDS = 128,
    FLAG_COMPRESSED = 0x10, /* a collector has rewritten the references in the frames */
};

struct extent {
    remote_addr sp;
    size_t bytes;
};

oop continuation_of(const struct reading *reading, oop thread)
{
    struct heap *heap = reading->heap;
    if (!heap_is(heap, thread, IS_VIRTUAL_THREAD))
        return 0;
    return heap_load(heap, thread + reading->landmarks->continuation_offset);
}

/* The frames lie right behind the chunk's fields, and its sp and bottom count words from there. */
static struct extent extent_of(struct heap *heap, oop chunk)
{
    const struct klass *klass = heap_class(heap, chunk);
    int64_t sp = heap_int(heap, chunk, "sp", 0);
    int64_t words = heap_int(heap, chunk, "bottom", 0) - sp;
    if (!klass || sp <= 0 || words <= 0)
        return (struct extent){};
    return (struct extent){chunk + klass->bytes + (uint64_t)sp * WORD_BYTES,
                           MIN((size_t)words * WORD_BYTES, MAX_STACK_BYTES)};
}

static bool is_compressed(struct heap *heap, oop chunk)
{
    return heap->reference_bytes < WORD_BYTES &&
           heap_int(heap, chunk, "flags", 0) & FLAG_COMPRESSED;
}

void continuation_start(const struct reading *reading, const struct vm_thread *carrier)
{
    g_array_set_size(reading->virtual_frames, 0);
    if (carrier && carrier->mounted)
        g_array_append_vals(
            reading->virtual_frames,
            &g_array_index(reading->platform.frames, struct activation, carrier->first_frame),
            carrier->carrier_frame - carrier->first_frame);
}

enum stack_end continuation_walk(const struct reading *reading, oop chunk)
{
    GArray *frames = reading->virtual_frames;
    GByteArray *copy = reading->chunk_copy;
    struct heap *heap = reading->heap;
    unsigned first = frames->len;
    for (unsigned count = 0; chunk; chunk = heap_ref(heap, chunk, "parent"), count++) {
        if (count == MAX_STACK_DEPTH || frames->len - first >= MAX_STACK_DEPTH)
            return STACK_TOO_DEEP;
        struct extent extent = extent_of(heap, chunk);
        if (extent.bytes == 0)
            continue;
        g_byte_array_set_size(copy, (guint)extent.bytes + WALK_MARGIN);
        struct walk walk = {reading->code,    extent.sp - WALK_MARGIN,
                            copy->len,        copy->data,
                            .frames = frames, .compressed = is_compressed(heap, chunk)};
        if (!memory_read(heap->memory, walk.start, copy->data, copy->len))
            return STACK_CUT_OFF;
        enum stack_end end =
            walk_chunk(&walk, extent.sp, (remote_addr)heap_int(heap, chunk, "pc", 0));
        if (end != STACK_COMPLETE)
            return end;
    }
    return STACK_COMPLETE;
}

const GArray *continuation_frames(const struct reading *reading, struct java_thread *thread)
{
    oop continuation = continuation_of(reading, thread_object(reading, thread));
    continuation_start(reading, thread->platform);
    continuation_walk(reading, heap_ref(reading->heap, continuation, "tail"));
    return reading->virtual_frames;
}

unsigned continuation_lock_count(struct heap *heap, oop chunk)
{
    return (uint8_t)heap_int(heap, chunk, "lockStackSize", 0);
}

oop continuation_lock(struct heap *heap, oop chunk, unsigned index)
{
    const struct klass *klass = heap_class(heap, chunk);
    return klass ? heap_load_root(heap, chunk + klass->bytes + (uint64_t)index * WORD_BYTES,
                                  is_compressed(heap, chunk) ? 4 : WORD_BYTES)
                 : 0;
}

uint64_t continuation_fingerprint(struct heap *heap, oop chunk)
{
    struct extent extent = extent_of(heap, chunk);
    uint64_t words[FINGERPRINT_WORDS];
    size_t count = MIN(extent.bytes / WORD_BYTES, FINGERPRINT_WORDS);
    memory_read(heap->memory, extent.sp, words, count * WORD_BYTES);
    uint64_t hash = extent.sp;
    for (size_t i = 0; i < count; i++)
        hash = hash_mix(hash, words[i]);
    return hash;
}

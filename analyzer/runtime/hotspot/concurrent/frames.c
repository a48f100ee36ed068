#include "runtime/hotspot/concurrent/frames.h"

#include "runtime/hotspot/virtual/continuation.h"

/* How compiled code describes a value: see ScopeValue and Location in HotSpot's debugInfo. */
enum {
    VALUE_LOCATION,
    VALUE_INT,
    VALUE_CONSTANT_OBJECT,
    VALUE_LONG,
    VALUE_DOUBLE,
    LOCATION_TYPE_MASK = 0xf,
    LOCATION_IN_REGISTER = 0x10,
    LOCATION_NUMBER_SHIFT = 5,
    STACK_SLOT_BYTES = 4,
};

struct frames frames_of(const struct reading *reading, const struct java_thread *thread)
{
    const struct vm_thread *platform = thread->platform;
    if (thread->thread->is_virtual && (!platform || platform->partly_frozen)) {
        const GArray *frozen =
            continuation_frames(reading, reading_thread(reading, thread->thread->index));
        const struct activation *first = (const struct activation *)(void *)frozen->data;
        return (struct frames){reading, first, first ? first + frozen->len : nullptr, nullptr};
    }
    if (!platform || platform->end_frame == platform->first_frame)
        return (struct frames){.reading = reading};
    const struct activation *all = &g_array_index(reading->platform.frames, struct activation, 0);
    bool is_virtual = thread->thread->is_virtual;
    return (struct frames){
        .reading = reading,
        .activation = all + (is_virtual ? platform->first_frame : platform->carrier_frame),
        .end = all + (is_virtual ? platform->carrier_frame : platform->end_frame),
    };
}

bool frames_next(struct frames *frames)
{
    for (; frames->activation != frames->end; frames->activation++, frames->scope = nullptr) {
        const struct site *site = frames->activation->site;
        frames->scope = frames->scope ? frames->scope + 1 : site->scopes;
        if (frames->scope != site->scopes + site->count)
            return true;
    }
    return false;
}

bool frames_seek(struct frames *frames, const struct frame *frame)
{
    while (frame && frames_next(frames))
        if (frames->scope->frame == frame)
            return true;
    return false;
}

static oop located_object(struct heap *heap, const struct activation *frame, uint32_t location)
{
    const struct vm *vm = heap->vm;
    int64_t type = location & LOCATION_TYPE_MASK;
    uint32_t number = location >> LOCATION_NUMBER_SHIFT;
    if (type != vm->location_oop && type != vm->location_narrow_oop)
        return 0;
    remote_addr slot = location & LOCATION_IN_REGISTER
                           ? compiled_register(frame, number)
                           : frame->base + (uint64_t)number * STACK_SLOT_BYTES;
    return slot ? heap_load_root(heap, slot,
                                 type == vm->location_oop && !frame->compressed ? WORD_BYTES : 4)
                : 0;
}

static unsigned compiled_locals(const struct frames *frames, oop *locals)
{
    const struct vm *vm = frames->reading->vm;
    struct heap *heap = frames->reading->heap;
    const struct activation *frame = frames->activation;
    remote_addr at = frames->scope->locals;
    if (!at || !compiled_is_current(frames->reading->code, heap->memory, frame))
        return 0;
    uint32_t count = vm_varint(vm, &at);
    count = MIN(count, FRAME_LOCALS);
    for (unsigned i = 0; i < count; i++) {
        uint32_t tag = vm_varint(vm, &at);
        // An object that the compiler never allocated; its encoding differs between releases.
        if (tag > VALUE_DOUBLE)
            return i;
        uint32_t operand = vm_varint(vm, &at);
        locals[i] = 0;
        if (tag == VALUE_LOCATION)
            locals[i] = located_object(heap, frame, operand);
        else if (tag == VALUE_CONSTANT_OBJECT && operand > 0)
            locals[i] = heap_load_root(
                heap, frame->site->constants + (operand - UINT64_C(1)) * WORD_BYTES, WORD_BYTES);
        else if (tag >= VALUE_LONG)
            vm_varint(vm, &at);
    }
    return count;
}

unsigned frames_locals(const struct frames *frames, oop locals[FRAME_LOCALS])
{
    struct heap *heap = frames->reading->heap;
    const struct activation *frame = frames->activation;
    if (frame->site->kind != SITE_INTERPRETED)
        return compiled_locals(frames, locals);
    remote_addr first = interpreted_locals(heap->vm, heap->memory, frame);
    unsigned count = first ? MIN(frames->scope->method->local_count, FRAME_LOCALS) : 0;
    for (uint64_t i = 0; i < count; i++)
        locals[i] =
            heap_load_root(heap, first - i * WORD_BYTES, frame->compressed ? 4 : WORD_BYTES);
    return count;
}

oop frame_local(const struct reading *reading, const struct java_thread *thread,
                const struct frame *frame, unsigned number)
{
    if (!frame)
        return 0;
    struct frames frames = frames_of(reading, thread);
    oop locals[FRAME_LOCALS];
    return frames_seek(&frames, frame) && number < frames_locals(&frames, locals) ? locals[number]
                                                                                  : 0;
}

remote_addr frame_address(const struct reading *reading, const struct java_thread *thread,
                          const struct frame *frame)
{
    struct frames frames = frames_of(reading, thread);
    return frames_seek(&frames, frame) ? frames.activation->base : 0;
}

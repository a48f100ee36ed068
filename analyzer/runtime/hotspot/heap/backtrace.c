#include "runtime/hotspot/heap/backtrace.h"

#include "base/limits.h"
#include "runtime/hotspot/vm/methods.h"

/* A backtrace is a list of arrays. Each holds these parallel arrays, then some by release. */
enum {
    METHOD_NUMBERS,
    POSITIONS,
    MIRRORS,
};

static oop next_part(struct heap *heap, oop part)
{
    uint32_t length = heap_length(heap, part);
    for (uint32_t i = MIRRORS + 1; i < MIN(length, 2 * WORD_BYTES); i++) {
        oop element = heap_element(heap, part, i);
        if (heap_class(heap, element) == heap_class(heap, part) &&
            heap_length(heap, element) == length)
            return element;
    }
    return 0;
}

static uint64_t number_at(struct heap *heap, oop part, unsigned array, uint32_t index, size_t width)
{
    return memory_uint(heap->memory, heap_slot(heap, heap_element(heap, part, array), index),
                       width);
}

const struct stack *backtrace_of(struct heap *heap, oop throwable)
{
    const struct vm *vm = heap->vm;
    g_autoptr(GPtrArray) frames = g_ptr_array_new();
    enum stack_end end = STACK_COMPLETE;
    oop part = heap_ref(heap, throwable, "backtrace");
    for (uint32_t i = 0; part && end == STACK_COMPLETE;) {
        oop mirrors = heap_element(heap, part, MIRRORS);
        oop mirror = heap_element(heap, mirrors, i);
        if (!mirror)
            break;
        struct method method;
        if (!method_by_number(vm, heap->classes, heap_mirrored(heap, mirror),
                              number_at(heap, part, METHOD_NUMBERS, i, 2), &method)) {
            end = STACK_BROKEN;
            break;
        }
        int bci = (int)(number_at(heap, part, POSITIONS, i, 4) >> 16);
        g_ptr_array_add(frames, (gpointer)method_frame(vm, &method, bci));
        end = frames->len < MAX_STACK_DEPTH ? end : STACK_TOO_DEEP;
        if (++i == heap_length(heap, mirrors)) {
            part = next_part(heap, part);
            i = 0;
        }
    }
    if (frames->len == 0)
        return nullptr;
    return names_stack(vm->names, (const struct frame **)frames->pdata, frames->len, end);
}

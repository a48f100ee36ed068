#include "runtime/hotspot/concurrent/paths.h"

#include <string.h>

struct value {
    enum {
        VALUE_MISSING,
        VALUE_NUMBER,
        VALUE_OBJECT,
    } kind;
    uint64_t bits;
};

static struct value array_step(struct heap *heap, oop array, const struct klass *klass,
                               const char *step)
{
    if (strcmp(step, "length") == 0)
        return (struct value){VALUE_NUMBER, heap_length(heap, array)};
    remote_addr slot =
        g_ascii_isdigit(*step) ? heap_slot(heap, array, g_ascii_strtoull(step, nullptr, 10)) : 0;
    if (!slot)
        return (struct value){};
    if (klass->holds_references)
        return (struct value){VALUE_OBJECT, heap_load(heap, slot)};
    unsigned width = 1U << klass->element_shift;
    return (struct value){VALUE_NUMBER,
                          (uint64_t)sign_extend(memory_uint(heap->memory, slot, width), width)};
}

static struct value take_step(struct heap *heap, struct value from, const char *step)
{
    struct klass *klass = from.kind == VALUE_OBJECT ? heap_class(heap, from.bits) : nullptr;
    if (klass && klass->is_array)
        return array_step(heap, from.bits, klass, step);
    const struct field *field = klass ? heap_field(heap, from.bits, step) : nullptr;
    if (!field)
        return (struct value){};
    if (field->width)
        return (struct value){VALUE_NUMBER, (uint64_t)heap_primitive(heap, from.bits, field)};
    return (struct value){VALUE_OBJECT, heap_load(heap, from.bits + field->offset)};
}

static struct value operand_value(struct heap *heap, oop object, const struct path_operand *operand)
{
    if (!operand->steps)
        return (struct value){VALUE_NUMBER, (uint64_t)operand->constant};
    struct value value = {VALUE_OBJECT, object};
    for (char **step = operand->steps; *step; step++)
        value = take_step(heap, value, *step);
    if (operand->bit_count && value.kind == VALUE_NUMBER)
        value.bits = value.bits >> operand->low_bit & UINT64_MAX >> (64 - operand->bit_count);
    return value;
}

static struct value combine(enum path_operator operation, struct value left, struct value right)
{
    if (left.kind != VALUE_NUMBER || right.kind != VALUE_NUMBER)
        return (struct value){};
    return (struct value){
        VALUE_NUMBER, (uint64_t)path_combine(operation, (int64_t)left.bits, (int64_t)right.bits)};
}

static struct value evaluate(struct heap *heap, oop object, const struct path *path)
{
    struct value value = {};
    for (; path && value.kind == VALUE_MISSING; path = path->otherwise) {
        value = operand_value(heap, object, &path->left);
        if (path->operation != PATH_PLAIN)
            value = combine(path->operation, value, operand_value(heap, object, &path->right));
    }
    return value;
}

int64_t path_number(struct heap *heap, oop object, const struct path *path, int64_t otherwise)
{
    struct value value = evaluate(heap, object, path);
    return value.kind == VALUE_NUMBER ? (int64_t)value.bits : otherwise;
}

oop path_object(struct heap *heap, oop object, const struct path *path)
{
    struct value value = evaluate(heap, object, path);
    return value.kind == VALUE_OBJECT ? value.bits : 0;
}

bool path_exists(struct heap *heap, oop object, const struct path *path)
{
    return evaluate(heap, object, path).kind != VALUE_MISSING;
}

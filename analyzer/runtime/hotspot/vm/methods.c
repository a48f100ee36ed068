#include "runtime/hotspot/vm/methods.h"

#include "base/limits.h"

enum {
    ACCESS_NATIVE = 0x100,
    BODY_HAS_LINES = 1,
    BODY_IS_HIDDEN = 1 << 12, /* ConstMethodFlags of JDK 21 to 25; the tables do not list it */
    LONG_LINE_ENTRY = 0xff,
};

bool method_read(const struct vm *vm, struct classes *classes, remote_addr address,
                 struct method *method)
{
    if (!address || address % WORD_BYTES)
        return false;
    remote_addr body = vm_read(vm, address, vm->method_body);
    remote_addr pool = vm_read(vm, body, vm->body_constants);
    const struct klass *holder = classes_at(classes, vm_read(vm, pool, vm->constants_holder));
    char text[MAX_NAME_CHARS];
    if (!holder ||
        !*vm_symbol(vm, vm_constant(vm, pool, vm_read(vm, body, vm->body_name)), text, sizeof text))
        return false;
    g_autofree char *function = g_strconcat(holder->name, ".", text, nullptr);
    uint64_t file = vm_read(vm, pool, vm->constants_source_file) |
                    vm_read(vm, holder->address, vm->class_source_file);
    vm_symbol(vm, file ? vm_constant(vm, pool, file) : 0, text, sizeof text);
    uint64_t flags = vm_read(vm, body, vm->body_flags);
    *method = (struct method){
        .address = address,
        .function = vm_intern(vm, function),
        .file = *text ? vm_intern(vm, text) : nullptr,
        .code = body + (uint64_t)vm->body_bytes,
        .code_size = (uint32_t)vm_read(vm, body, vm->body_code_size),
        .local_count = (uint32_t)vm_read(vm, body, vm->body_max_locals),
        .is_native = vm_read(vm, address, vm->method_access) & ACCESS_NATIVE,
        .is_hidden = vm->class_field_stream.present && flags & BODY_IS_HIDDEN,
        .has_lines = flags & BODY_HAS_LINES,
    };
    return true;
}

bool method_by_number(const struct vm *vm, struct classes *classes, const struct klass *klass,
                      uint64_t number, struct method *method)
{
    remote_addr methods = klass ? vm_read(vm, klass->address, vm->class_methods) : 0;
    uint64_t count = memory_uint(vm->memory, methods, 4) % MAX_METHODS;
    // The number is the position in the list, unless the list has been sorted again since.
    for (uint64_t i = 0; i < count; i++) {
        remote_addr address = memory_word(vm->memory, methods + POINTER_ARRAY_DATA +
                                                          (number + i) % count * WORD_BYTES);
        if (vm_read(vm, vm_read(vm, address, vm->method_body), vm->body_number) == number)
            return method_read(vm, classes, address, method);
    }
    return false;
}

/* The table is not sorted: the entry that starts nearest before @bci applies. */
static int line_of(const struct vm *vm, const struct method *method, int bci)
{
    remote_addr at = method->code + method->code_size;
    int64_t start = 0;
    int64_t line = 0;
    int64_t best_start = -1;
    int64_t best_line = LINE_UNKNOWN;
    for (unsigned i = 0; method->has_lines && best_start != bci && i < MAX_LINE_ENTRIES; i++) {
        uint8_t entry = (uint8_t)memory_uint(vm->memory, at++, 1);
        if (entry == 0)
            break;
        start += entry == LONG_LINE_ENTRY ? vm_signed_varint(vm, &at) : entry >> 3;
        line += entry == LONG_LINE_ENTRY ? vm_signed_varint(vm, &at) : entry & 7;
        if (start <= bci && start >= best_start) {
            best_start = start;
            best_line = line;
        }
    }
    return best_line > 0 && best_line <= INT32_MAX ? (int)best_line : LINE_UNKNOWN;
}

const struct frame *method_frame(const struct vm *vm, const struct method *method, int bci)
{
    int line = method->is_native ? LINE_NATIVE : line_of(vm, method, MAX(bci, 0));
    return names_frame(vm->names, method->function, method->file, line);
}

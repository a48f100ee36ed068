#include "runtime/hotspot/vm/vm.h"

#include <string.h>

#include "base/each.h"
#include "base/limits.h"
#include "base/text.h"

static constexpr int64_t REQUIRED = INT64_MIN;

static const struct {
    size_t slot;
    unsigned width;
    bool required;
    const char *names;
} fields[] = {
#define DESCRIBE(name, ...) {offsetof(struct vm, name), __VA_ARGS__},
    VM_FIELDS(DESCRIBE)};

static const struct {
    size_t slot;
    int64_t otherwise;
    const char *names;
} constants[] = {VM_CONSTANTS(DESCRIBE)};

static bool lacks(GError **error, const char *names)
{
    return fail(error, ERROR_UNSUPPORTED,
                "this JVM's layout is unknown (it has no %.*s); poolscope reads HotSpot 8 to 25, "
                "and the thread dumps of any version",
                (int)strcspn(names, "|"), names);
}

static bool load_layout(struct vm *vm, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
        struct vm_field field = tables_field(vm->tables, fields[i].names, fields[i].width);
        if (!field.present && fields[i].required)
            return lacks(error, fields[i].names);
        G_STRUCT_MEMBER(struct vm_field, vm, fields[i].slot) = field;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(constants); i++) {
        int64_t value = tables_number(vm->tables, constants[i].names, constants[i].otherwise);
        if (value == REQUIRED)
            return lacks(error, constants[i].names);
        G_STRUCT_MEMBER(int64_t, vm, constants[i].slot) = value;
    }
    if (!vm->thread_list.present && !vm->first_thread.present)
        return lacks(error, "list of threads");
    // OopHandles for both came with JDK 16, as did this name.
    vm->handles = tables_field(vm->tables, "JavaThread::_current_pending_monitor", 8).present;
    // The bias came with JDK 20, a release before the field stream; 20 is the first with _vthread.
    vm->varint_bias = vm->class_field_stream.present || vm->mounted_object.present;
    return true;
}

static void load_options(struct vm *vm)
{
    remote_addr first = vm_static(vm, vm->flags);
    uint64_t count = MIN(vm_static(vm, vm->flag_count), MAX_TABLE_ENTRIES);
    g_autoptr(GArray) names = ARRAY_OF(remote_addr);
    for (uint64_t i = 0; i < count; i++) {
        remote_addr name = vm_read(vm, first + i * (uint64_t)vm->flag_bytes, vm->flag_name);
        g_array_append_val(names, name);
    }
    memory_prefetch(vm->memory, names);
    for (uint64_t i = 0; i < count; i++) {
        char name[64];
        memory_string(vm->memory, g_array_index(names, remote_addr, i), name, sizeof name);
        remote_addr flag = first + i * (uint64_t)vm->flag_bytes;
        if (g_str_has_prefix(name, "Use") || strcmp(name, "ZGenerational") == 0 ||
            strcmp(name, "LockingMode") == 0)
            g_hash_table_insert(vm->options, g_strdup(name),
                                as_key(vm_read(vm, flag, vm->flag_value)));
    }
}

struct vm *vm_new(struct target *target, remote_addr library, struct names *names, GError **error)
{
    struct vm *vm = g_new0(struct vm, 1);
    vm->target = target;
    vm->names = names;
    vm->memory = memory_new(target);
    vm->options = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    vm->tables = tables_new(vm->memory, library, error);
    if (!vm->tables || !load_layout(vm, error)) {
        vm_free(vm);
        return nullptr;
    }
    load_options(vm);
    return vm;
}

void vm_free(struct vm *vm)
{
    if (!vm)
        return;
    g_hash_table_unref(vm->options);
    tables_free(vm->tables);
    memory_free(vm->memory);
    g_free(vm);
}

uint8_t vm_option(const struct vm *vm, const char *option)
{
    remote_addr value = from_key(g_hash_table_lookup(vm->options, option));
    return value ? (uint8_t)memory_uint(vm->memory, value, 1) : 0;
}

char *vm_symbol(const struct vm *vm, remote_addr symbol, char *buffer, size_t size)
{
    size_t length = symbol ? vm_read(vm, symbol, vm->symbol_length) : 0;
    length = MIN(length, size - 1);
    memory_read(vm->memory, symbol + vm->symbol_body.at, buffer, length);
    buffer[length] = '\0';
    return buffer;
}

remote_addr vm_constant(const struct vm *vm, remote_addr pool, uint64_t index)
{
    remote_addr slot = pool + (uint64_t)vm->constants_bytes + index * WORD_BYTES;
    return memory_word(vm->memory, slot) & ~UINT64_C(1);
}

uint32_t vm_varint(const struct vm *vm, remote_addr *position)
{
    enum {
        MAX_BYTES = 5,
        FIRST_HIGH_BYTE = 192,
        BITS_PER_BYTE = 6
    };
    uint32_t value = 0;
    for (unsigned i = 0; i < MAX_BYTES; i++) {
        uint32_t byte = (uint32_t)memory_uint(vm->memory, (*position)++, 1);
        value += (byte - vm->varint_bias) << BITS_PER_BYTE * i;
        if (byte < FIRST_HIGH_BYTE)
            break;
    }
    return value;
}

int32_t vm_signed_varint(const struct vm *vm, remote_addr *position)
{
    uint32_t value = vm_varint(vm, position);
    return (int32_t)((value >> 1) ^ -(value & 1));
}

const char *vm_intern(const struct vm *vm, const char *text)
{
    return names_take(vm->names, text_sanitise(text, strlen(text)));
}

const char *vm_version(const struct vm *vm)
{
    char text[256];
    // JDK 8's VM has a version of its own, and gives the JDK's only in its description.
    memory_string(vm->memory, vm_static(vm, vm->description), text, sizeof text);
    char *version = strstr(text, " (1.");
    if (version)
        version += strlen(" (");
    else
        version = (char *)memory_string(vm->memory, vm_static(vm, vm->release), text, sizeof text);
    version[strcspn(version, "+-)")] = '\0';
    return *version ? vm_intern(vm, version) : nullptr;
}

const char *vm_product(const struct vm *vm)
{
    char text[64];
    memory_string(vm->memory, vm_static(vm, vm->description), text, sizeof text);
    return g_str_has_prefix(text, "OpenJDK") ? "OpenJDK" : "Java HotSpot";
}

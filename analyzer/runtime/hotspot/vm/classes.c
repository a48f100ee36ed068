#include "runtime/hotspot/vm/classes.h"

#include <string.h>

#include "base/each.h"
#include "base/limits.h"

enum {
    RECENT_CLASSES = 256,
    ACCESS_STATIC = 0x8,
    ACCESS_FINAL = 0x10,
    PRIMITIVE_ARRAY_TAG = 3,
};

struct classes {
    const struct vm *vm;
    GHashTable *by_address;
    GPtrArray *all; /* unloaded ones too, since others may point at them */
    unsigned sample;
    struct klass *recent[RECENT_CLASSES];
};

static void klass_free(void *pointer)
{
    struct klass *klass = pointer;
    g_clear_pointer(&klass->fields, g_array_unref);
    g_clear_pointer(&klass->references, g_array_unref);
    g_clear_pointer(&klass->found, g_hash_table_unref);
    g_free(klass->roles);
    g_free(klass);
}

struct classes *classes_new(const struct vm *vm)
{
    struct classes *classes = g_new0(struct classes, 1);
    classes->vm = vm;
    classes->by_address = address_table_new(nullptr);
    classes->all = g_ptr_array_new_with_free_func(klass_free);
    return classes;
}

void classes_free(struct classes *classes)
{
    if (!classes)
        return;
    g_hash_table_unref(classes->by_address);
    g_ptr_array_unref(classes->all);
    g_free(classes);
}

void classes_expire(struct classes *classes)
{
    classes->sample++;
    memset(classes->recent, 0, sizeof classes->recent);
}

static const char *primitive_name(char letter)
{
    static const char letters[] = "ZBCSIJFD";
    static const char *const names[] = {"boolean", "byte", "char",  "short",
                                        "int",     "long", "float", "double"};
    const char *found = letter ? strchr(letters, letter) : nullptr;
    return found ? names[found - letters] : "?";
}

/* "[[La/B;" becomes "a.B[][]", and a hidden class's "B+0x1" becomes "B/0x1". */
static char *external_name(const char *internal)
{
    size_t dimensions = strspn(internal, "[");
    const char *element = internal + dimensions;
    GString *name = g_string_new(nullptr);
    if (dimensions == 0)
        g_string_append(name, element);
    else if (*element == 'L')
        g_string_append_len(name, element + 1, (gssize)strcspn(element + 1, ";"));
    else
        g_string_append(name, primitive_name(*element));
    g_strdelimit(name->str, "/", '.');
    char *suffix = g_strrstr(name->str, "+0x");
    if (suffix)
        *suffix = '/';
    for (size_t i = 0; i < dimensions; i++)
        g_string_append(name, "[]");
    return g_string_free(name, FALSE);
}

static void describe(const struct vm *vm, struct klass *klass)
{
    char internal[MAX_NAME_CHARS];
    g_autofree char *name = external_name(vm_symbol(vm, klass->symbol, internal, sizeof internal));
    klass->type = klass->name = vm_intern(vm, name);
    char *lambda = strstr(name, "$$Lambda");
    if (lambda) {
        lambda[strlen("$$Lambda")] = '\0';
        klass->type = vm_intern(vm, name);
    }
    uint32_t layout = (uint32_t)vm_read(vm, klass->address, vm->class_layout);
    klass->is_array = (int32_t)layout < 0;
    klass->holds_references = klass->is_array && layout >> 30 != PRIMITIVE_ARRAY_TAG;
    klass->element_shift = layout & 3;
    klass->bytes = klass->is_array ? (layout >> 16) & 0xff : layout & ~7U;
    if (!klass->is_array)
        klass->traits = traits_of(klass->name) | (klass->super ? klass->super->traits : 0);
}

// Recursion is bounded by MAX_CLASS_DEPTH.
static struct klass *load(struct classes *classes, remote_addr address, unsigned depth)
{
    const struct vm *vm = classes->vm;
    struct klass *klass = g_hash_table_lookup(classes->by_address, as_key(address));
    if (klass && klass->checked == classes->sample)
        return klass;
    remote_addr root = vm_static(vm, vm->object_class);
    if (!address || address % WORD_BYTES || depth > MAX_CLASS_DEPTH || !root ||
        vm_read(vm, address, vm->class_root) != root)
        return nullptr;
    remote_addr symbol = vm_read(vm, address, vm->class_name);
    struct klass *super =
        address == root ? nullptr : load(classes, vm_read(vm, address, vm->class_super), depth + 1);
    if (!klass || klass->symbol != symbol || klass->super != super) {
        if ((!super && address != root) || !vm_read(vm, symbol, vm->symbol_length) ||
            classes->all->len >= MAX_CLASSES)
            return nullptr;
        klass = g_new(struct klass, 1);
        *klass = (struct klass){.address = address, .super = super, .symbol = symbol};
        describe(vm, klass);
        g_ptr_array_add(classes->all, klass);
        g_hash_table_insert(classes->by_address, as_key(address), klass);
    }
    klass->checked = classes->sample;
    return klass;
}

struct klass *classes_at(struct classes *classes, remote_addr address)
{
    struct klass **recent = &classes->recent[hash_mix(0, address) % RECENT_CLASSES];
    if (!*recent || (*recent)->address != address)
        *recent = load(classes, address, 0);
    return *recent;
}

GArray *classes_below(struct classes *classes, remote_addr root)
{
    const struct vm *vm = classes->vm;
    GArray *found = ARRAY_OF(remote_addr);
    g_array_append_val(found, root);
    for (guint i = 0; i < found->len; i++)
        for (remote_addr child = vm_read(vm, g_array_index(found, remote_addr, i), vm->class_child);
             child && found->len < MAX_CLASSES; child = vm_read(vm, child, vm->class_sibling))
            g_array_append_val(found, child);
    return found;
}

struct klass *classes_child(struct classes *classes, remote_addr parent, const char *name)
{
    const struct vm *vm = classes->vm;
    remote_addr child = vm_read(vm, parent, vm->class_child);
    for (unsigned i = 0; child && i < MAX_CLASSES; i++) {
        char text[MAX_NAME_CHARS];
        if (!strcmp(vm_symbol(vm, vm_read(vm, child, vm->class_name), text, sizeof text), name))
            return classes_at(classes, child);
        child = vm_read(vm, child, vm->class_sibling);
    }
    return nullptr;
}

static uint8_t width_of(char type)
{
    if (type == 'L' || type == '[')
        return 0;
    if (type == 'J' || type == 'D')
        return 8;
    if (type == 'I' || type == 'F')
        return 4;
    return type == 'S' || type == 'C' ? 2 : 1;
}

static void add_field(const struct vm *vm, struct klass *klass, remote_addr name,
                      remote_addr signature, uint32_t offset, uint32_t access)
{
    char text[MAX_NAME_CHARS];
    char type = *vm_symbol(vm, signature, text, 2);
    struct field field = {vm_intern(vm, vm_symbol(vm, name, text, sizeof text)),
                          offset,
                          type,
                          width_of(type),
                          access & ACCESS_STATIC,
                          access & ACCESS_FINAL,
                          signature};
    g_array_append_val(klass->fields, field);
}

static void read_field_records(const struct vm *vm, struct klass *klass, remote_addr pool)
{
    remote_addr record = vm_read(vm, klass->address, vm->class_fields) + SMALL_ARRAY_DATA;
    for (uint64_t left = vm_read(vm, klass->address, vm->class_field_count) % MAX_FIELDS; left > 0;
         left--) {
        struct {
            uint16_t access, name, signature, initial, low, high;
        } info;
        if (!memory_read(vm->memory, record, &info, sizeof info))
            return;
        add_field(vm, klass, vm_constant(vm, pool, info.name),
                  vm_constant(vm, pool, info.signature),
                  ((uint32_t)info.high << 16 | info.low) >> 2, info.access);
        record += sizeof info;
    }
}

static void read_field_stream(const struct vm *vm, struct klass *klass, remote_addr pool)
{
    enum {
        INJECTED = 0x2,
        WITH_OPERAND = 0x15
    };
    remote_addr at = vm_read(vm, klass->address, vm->class_field_stream) + SMALL_ARRAY_DATA;
    uint32_t count = vm_varint(vm, &at);
    count += vm_varint(vm, &at);
    for (uint32_t i = 0; count < MAX_FIELDS && i < count; i++) {
        remote_addr symbols[2] = {};
        symbols[0] = vm_varint(vm, &at);
        symbols[1] = vm_varint(vm, &at);
        uint32_t offset = vm_varint(vm, &at);
        uint32_t access = vm_varint(vm, &at);
        uint32_t flags = vm_varint(vm, &at);
        for (int operands = __builtin_popcount(flags & WITH_OPERAND); operands > 0; operands--)
            vm_varint(vm, &at);
        for (size_t j = 0; j < G_N_ELEMENTS(symbols); j++)
            symbols[j] = flags & INJECTED ? vm_read(vm, symbols[j] * WORD_BYTES, vm->vm_symbols)
                                          : vm_constant(vm, pool, symbols[j]);
        add_field(vm, klass, symbols[0], symbols[1], offset, access);
    }
}

const GArray *klass_fields(struct classes *classes, struct klass *klass)
{
    const struct vm *vm = classes->vm;
    if (klass->fields)
        return klass->fields;
    klass->fields = ARRAY_OF(struct field);
    if (klass->is_array)
        return klass->fields;
    remote_addr pool = vm_read(vm, klass->address, vm->class_constants);
    if (vm->class_field_stream.present)
        read_field_stream(vm, klass, pool);
    else
        read_field_records(vm, klass, pool);
    return klass->fields;
}

const struct field *klass_own_field(struct classes *classes, struct klass *klass, const char *name)
{
    const GArray *fields = klass_fields(classes, klass);
    FOR_EACH_VALUE (const struct field, field, fields)
        if (strcmp(field->name, name) == 0)
            return field;
    return nullptr;
}

const struct field *klass_field(struct classes *classes, struct klass *klass, const char *name)
{
    gpointer found = nullptr;
    if (!klass->found)
        klass->found = g_hash_table_new(nullptr, nullptr);
    if (g_hash_table_lookup_extended(klass->found, name, nullptr, &found))
        return found;
    for (struct klass *owner = klass; owner; owner = owner->super) {
        const struct field *field = klass_own_field(classes, owner, name);
        if (field && !field->is_static)
            found = (gpointer)field;
    }
    g_hash_table_insert(klass->found, (gpointer)name, found);
    return found;
}

const GArray *klass_references(struct classes *classes, struct klass *klass)
{
    if (klass->references)
        return klass->references;
    klass->references = ARRAY_OF(uint32_t);
    for (struct klass *owner = klass; owner && owner->super; owner = owner->super) {
        // Reference's own fields are its referent and the collector's lists.
        if (owner->traits & ~owner->super->traits & TRAIT(IS_REFERENCE))
            break;
        const GArray *fields = klass_fields(classes, owner);
        FOR_EACH_VALUE (const struct field, field, fields)
            if (!field->is_static && field->width == 0)
                g_array_append_vals(klass->references, &field->offset, 1);
    }
    return klass->references;
}

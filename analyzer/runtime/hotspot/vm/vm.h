/* One JVM's layout, and reads of its native structures. */
#pragma once

#include "base/cursor.h"
#include "model/names.h"
#include "runtime/hotspot/vm/layout.h"
#include "runtime/hotspot/vm/tables.h"

enum {
    WORD_BYTES = 8,
    /* Where the elements of the VM's own arrays start. */
    SMALL_ARRAY_DATA = 4,
    POINTER_ARRAY_DATA = 8,
};

struct vm {
    struct target *target;
    struct memory *memory; /* for metadata, which no collector moves */
    struct names *names;
    struct tables *tables;
    GHashTable *options; /* where each -XX option that affects a layout is kept */
    bool handles;        /* threads and monitors refer to objects through handles */
    unsigned varint_bias;
#define DECLARE_FIELD(name, ...) struct vm_field name;
#define DECLARE_CONSTANT(name, ...) int64_t name;
    VM_FIELDS(DECLARE_FIELD)
    VM_CONSTANTS(DECLARE_CONSTANT)
#undef DECLARE_FIELD
#undef DECLARE_CONSTANT
};

struct vm *vm_new(struct target *target, remote_addr library, struct names *names, GError **error);
void vm_free(struct vm *vm);

/** A field of the structure at @base; 0 if this JVM has no such field. */
static inline uint64_t vm_read(const struct vm *vm, remote_addr base, struct vm_field field)
{
    return field.present ? memory_uint(vm->memory, base + field.at, field.width) : 0;
}

static inline uint64_t vm_static(const struct vm *vm, struct vm_field field)
{
    return vm_read(vm, 0, field);
}

static inline int64_t sign_extend(uint64_t value, unsigned width)
{
    unsigned spare = 64 - 8 * width;
    return (int64_t)(value << spare) >> spare;
}

/** The low byte of an option's value; 0 if there is no such option. */
uint8_t vm_option(const struct vm *vm, const char *option);

/** Whether an option such as "UseZGC" exists and is on. */
static inline bool vm_uses(const struct vm *vm, const char *option)
{
    return vm_option(vm, option);
}

/** A Symbol's text, cut to fit @size and not sanitised. Empty if unreadable. */
char *vm_symbol(const struct vm *vm, remote_addr symbol, char *buffer, size_t size);

/** The Symbol at @index of a constant pool. */
remote_addr vm_constant(const struct vm *vm, remote_addr pool, uint64_t index);

/** Read the variable-length number at *@position, and step over it. */
uint32_t vm_varint(const struct vm *vm, remote_addr *position);
int32_t vm_signed_varint(const struct vm *vm, remote_addr *position);

/** Makes text from the target safe, and interns it. */
const char *vm_intern(const struct vm *vm, const char *text);

/** As in "17.0.15" or "1.8.0_472", and "OpenJDK". */
const char *vm_version(const struct vm *vm);
const char *vm_product(const struct vm *vm);

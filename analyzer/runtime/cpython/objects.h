/* Python objects in a target's memory. Any address may be garbage: each read checks the type. */
#pragma once

#include "runtime/cpython/layout.h"

/** The built-in type that a type is, or derives from. */
enum shape {
    SHAPE_UNREADABLE,
    SHAPE_OTHER,
    SHAPE_NONE,
    SHAPE_INT,
    SHAPE_FLOAT,
    SHAPE_TEXT,
    SHAPE_BYTES,
    SHAPE_BYTE_ARRAY,
    SHAPE_TUPLE,
    SHAPE_LIST,
    SHAPE_SET,
    SHAPE_DEQUE,
    SHAPE_SIMPLE_QUEUE,
    SHAPE_DICT,
    SHAPE_WEAK_REFERENCE,
    SHAPE_CELL,
    SHAPE_TYPE,
    SHAPE_MODULE,
    SHAPE_CODE,
    SHAPE_FUNCTION,
    SHAPE_METHOD,
    SHAPE_BUILTIN,
    SHAPE_METHOD_DESCRIPTOR,
    SHAPE_CONTEXT,
    SHAPE_LOCK,
    SHAPE_OWNED_LOCK,
    SHAPE_LOCAL,
    SHAPE_LOCAL_SLOT,
};

/** A field that a type declares by name, as __slots__ does. */
struct slot {
    char *name;
    uint64_t offset;
};

struct type {
    char *name; /* "module.Class", safe to print */
    enum shape shape;
    const struct type *base; /* nullptr for object */
    uint64_t flags;
    uint64_t size;
    uint64_t item_size;
    int64_t dict_offset;
    remote_addr shared_keys;
    GArray *slots; /* struct slot, without those of its bases */
};

/** A view of the objects, through a page cache of its own. */
struct objects {
    const struct layout *layout;
    struct memory *memory;
    GHashTable *types; /* by address */
    unsigned nesting;
};

struct objects *objects_new(struct target *target, const struct layout *layout);
void objects_free(struct objects *objects);
typedef struct objects Objects;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Objects, objects_free)

/** Drops the pages and the types, which ends every struct type. */
void objects_forget(struct objects *objects);

static inline uint64_t word_of(struct objects *objects, remote_addr holder, int offset)
{
    return holder ? memory_word(objects->memory, field_at(holder, offset)) : 0;
}

static inline int32_t int_of(struct objects *objects, remote_addr holder, int offset)
{
    return (int32_t)memory_uint(objects->memory, field_at(holder, offset), sizeof(int32_t));
}

static inline uint8_t byte_of(struct objects *objects, remote_addr holder, int offset)
{
    return (uint8_t)memory_uint(objects->memory, field_at(holder, offset), 1);
}

/** Word number @index after the object's header, for types that no installed header describes. */
static inline uint64_t body_word(struct objects *objects, remote_addr object, int index)
{
    return word_of(objects, object, objects->layout->object_head + index * WORD);
}

/** The type object at @address, or nullptr. */
const struct type *type_at(struct objects *objects, remote_addr address);
const struct type *type_of(struct objects *objects, remote_addr object);
enum shape shape_of(struct objects *objects, remote_addr object);

/** Whether the type of @object, or a base of it, matches one of @patterns. */
bool is_instance(struct objects *objects, remote_addr object, char *const *patterns);

/** Whether it is an object, and not None. */
bool is_something(struct objects *objects, remote_addr object);

/** What a weak reference or a cell holds, or 0; anything else is itself. */
remote_addr see_through(struct objects *objects, remote_addr object);

/** False unless it is an int that fits. */
bool int_read(struct objects *objects, remote_addr object, int64_t *value);

struct characters {
    remote_addr data;
    uint64_t count;
    unsigned width;
};

/** Where a str, bytes or bytearray has its contents. */
bool characters_find(struct objects *objects, remote_addr object, struct characters *characters);

/** A str, safe to print and cut at MAX_NAME_CHARS; otherwise nullptr. The caller frees it. */
char *text_read(struct objects *objects, remote_addr object);

/** The same for a C string, which is empty if it cannot be read. */
char *c_text_read(struct objects *objects, remote_addr address);

/** @text is ASCII. */
bool text_equals(struct objects *objects, remote_addr object, const char *text);

/* Java objects. An address identifies an object only until the heap's epoch changes. */
#pragma once

#include "runtime/hotspot/heap/forwarding.h"
#include "runtime/hotspot/vm/classes.h"
#include "runtime/hotspot/vm/counters.h"

/** The current address of an object; 0 for null. Every function here accepts 0 and garbage. */
typedef remote_addr oop;

/** Where a header has the class: in these bits of the word at @offset. */
struct class_encoding {
    unsigned offset;
    unsigned shift;
    uint64_t mask;
};

enum {
    RECENT_FIELDS = 1024,
    RECENT_HEADERS = 256,
};

struct heap {
    const struct vm *vm;
    struct classes *classes;
    struct memory *memory; /* for whatever a collection can change */
    struct forwarding *forwarding;
    const char *unreadable; /* why no object of this JVM can be read; or nullptr */
    unsigned epoch;
    unsigned reference_bytes;
    struct class_encoding encoding;

    /* Private. */
    struct memory_watch watches[MEMORY_WATCHES];
    bool watching;
    const char *empty_name;
    oop last_object; /* fields are mostly read several at a time */
    struct klass *last_class;
    remote_addr oop_base;
    unsigned oop_shift;
    remote_addr class_base;
    unsigned class_shift;
    unsigned class_bytes; /* 0 where the class is part of the header word */
    struct recent_header {
        uint64_t bits;
        struct klass *klass;
    } recent_headers[RECENT_HEADERS]; /* of this epoch */
    struct recent_field {
        const struct klass *klass;
        const char *name;
        const struct field *field;
    } recent_fields[RECENT_FIELDS];
};

struct heap *heap_new(const struct vm *vm, struct classes *classes,
                      const struct counters *counters);
void heap_free(struct heap *heap);

/** Drops all that was read, and starts a new epoch at the next unit. */
void heap_expire(struct heap *heap);

/**
 * Calls @unit until one call has seen no object move. A call must first undo what a failed one
 * left. Returns false if the collector never left time for it.
 */
bool heap_read_unit(struct heap *heap, void (*unit)(void *context, unsigned attempt),
                    void *context);

/** Within a unit: equal stamps mean that no collection has come between two epochs. */
static inline uint64_t heap_stamp(const struct heap *heap)
{
    return heap->watches[0].expected;
}

/** Whether the running unit has already failed, so that long walks can give up. */
static inline bool heap_raced(const struct heap *heap)
{
    return memory_raced(heap->memory);
}

/** Loads @count objects in one batch. Their addresses lie @stride bytes apart. */
void heap_prefetch(struct heap *heap, const oop *objects, size_t count, size_t stride);
void heap_prefetch_range(struct heap *heap, remote_addr start, size_t bytes);

/** The object that a slot of an object refers to. */
oop heap_load(struct heap *heap, remote_addr slot);
/** The same for a slot outside the heap, which has a @width of its own. */
oop heap_load_root(struct heap *heap, remote_addr slot, unsigned width);
/** The object that a field of the VM refers to, through a handle if @is_handle. */
oop heap_load_vm_field(struct heap *heap, remote_addr field, bool is_handle);

/** What the header of an instance has of it; see struct class_encoding. */
uint64_t heap_class_bits(const struct heap *heap, const struct klass *klass);

/** nullptr if @object is none. */
struct klass *heap_class(struct heap *heap, oop object);
const char *heap_type(struct heap *heap, oop object);
bool heap_is(struct heap *heap, oop object, enum trait trait);
uint64_t heap_size(struct heap *heap, oop object);

/** As klass_field(), of an object. */
const struct field *heap_field(struct heap *heap, oop object, const char *name);
/** A reference field; 0 also if there is no such field. */
oop heap_ref(struct heap *heap, oop object, const char *name);
/** A primitive field, or @otherwise. */
int64_t heap_int(struct heap *heap, oop object, const char *name, int64_t otherwise);
int64_t heap_primitive(struct heap *heap, oop object, const struct field *field);

/** 0 for anything but an array. */
uint32_t heap_length(struct heap *heap, oop array);
/** Where an element lies; 0 if there is none. */
remote_addr heap_slot(struct heap *heap, oop array, uint64_t index);
oop heap_element(struct heap *heap, oop array, uint64_t index);

oop heap_mirror(struct heap *heap, remote_addr klass);
/** The class that a java.lang.Class object stands for, or nullptr. */
struct klass *heap_mirrored(struct heap *heap, oop mirror);
oop heap_static_ref(struct heap *heap, struct klass *klass, const char *name);

/** A String that is a name, made safe and interned; nullptr if @string is none. */
const char *heap_name(struct heap *heap, oop string);

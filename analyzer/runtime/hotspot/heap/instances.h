/* Finds the instances of some classes by reading all of the heap that is in use. */
#pragma once

#include "runtime/hotspot/heap/heap.h"

struct instance_visitor {
    /** Runs inside a unit. @object looks like an instance, but may be garbage or even mere data. */
    void (*visit)(void *context, oop object, struct klass *klass);
    /** Ends each piece of the heap. Unless @valid, what visit() saw in it must be dropped. */
    void (*end_piece)(void *context, bool valid);
    void *context;
};

/** Returns why part of the heap was left out, or nullptr. */
const char *instances_find(struct heap *heap, const GPtrArray *classes,
                           const struct instance_visitor *visitor);

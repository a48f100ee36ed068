/* Java methods: their names and line numbers. */
#pragma once

#include "runtime/hotspot/vm/classes.h"

struct method {
    remote_addr address;
    const char *function; /* package.Class.method */
    const char *file;     /* or nullptr */
    remote_addr code;
    uint32_t code_size;
    uint32_t local_count;
    bool is_native;
    bool is_hidden; /* from a virtual thread's stack trace */
    bool has_lines;
};

/** False if no method is at @address. */
bool method_read(const struct vm *vm, struct classes *classes, remote_addr address,
                 struct method *method);

/** The method of @klass that the JVM knows by @number. @klass may be nullptr. */
bool method_by_number(const struct vm *vm, struct classes *classes, const struct klass *klass,
                      uint64_t number, struct method *method);

/** The frame of @method at the bytecode index @bci. */
const struct frame *method_frame(const struct vm *vm, const struct method *method, int bci);

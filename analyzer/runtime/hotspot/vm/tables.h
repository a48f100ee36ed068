/* The tables in which libjvm describes its own structures. */
#pragma once

#include "target/memory.h"

/** A member of a structure, or a static variable. */
struct vm_field {
    uint64_t at; /* an offset, or an address */
    uint8_t width;
    bool present;
};

struct tables;
/** @library is where libjvm.so is mapped. */
struct tables *tables_new(struct memory *memory, remote_addr library, GError **error);
void tables_free(struct tables *tables);

/** The first of @names, as in "A::b|C::d", that exists. @width applies if its type has no size. */
struct vm_field tables_field(const struct tables *tables, const char *names, unsigned width);

/** The first of @names that exists: an integer constant, or "sizeof Type". */
int64_t tables_number(const struct tables *tables, const char *names, int64_t otherwise);

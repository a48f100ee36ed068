/* Where a build of CPython keeps its fields. generate_layouts.py says what each one is. */
#pragma once

#include "target/memory.h"

enum {
    ABSENT = -1,
    LAYOUT_BUILDS = 8,
    WORD = 8,
};

struct layout {
#define FIELD(name, ...) int name;
#define PUBLISHED(name, ...)
#include "runtime/cpython/layouts.def"
#undef FIELD
#undef PUBLISHED
};

/** The address of a field. Offsets are signed only so that they can be ABSENT. */
static inline remote_addr field_at(remote_addr holder, int offset)
{
    return holder + (remote_addr)offset;
}

/** What an interpreter from 3.13 on says of itself at the start of _PyRuntime. */
struct publication {
    char cookie[8];
    uint64_t version; /* as sys.hexversion */
    uint64_t free_threaded;
};

bool publication_read(struct memory *memory, remote_addr runtime, struct publication *publication);

/** Fills in the layout of build number @build. False if @runtime says that it is another. */
bool layout_of_build(struct layout *layout, unsigned build, struct memory *memory,
                     remote_addr runtime);

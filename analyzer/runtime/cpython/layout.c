#include "runtime/cpython/layout.h"

#include <string.h>

enum {
    FIRST_PUBLISHING_MINOR = 13,
    MAX_PUBLISHED_OFFSET = 1 << 20,
};

struct row {
    size_t slot;
    int16_t by_build[LAYOUT_BUILDS];
};

#define ROW(name, ...) {offsetof(struct layout, name), {__VA_ARGS__}},

static const struct row fields[] = {
#define FIELD ROW
#define PUBLISHED(...)
#include "runtime/cpython/layouts.def"
#undef FIELD
#undef PUBLISHED
};

static const struct row published[] = {
#define FIELD(...)
#define PUBLISHED ROW
#include "runtime/cpython/layouts.def"
#undef FIELD
#undef PUBLISHED
};

bool publication_read(struct memory *memory, remote_addr runtime, struct publication *publication)
{
    return memory_read(memory, runtime, publication, sizeof *publication) &&
           memcmp(publication->cookie, "xdebugpy", sizeof publication->cookie) == 0;
}

bool layout_of_build(struct layout *layout, unsigned build, struct memory *memory,
                     remote_addr runtime)
{
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        G_STRUCT_MEMBER(int, layout, fields[i].slot) = fields[i].by_build[build];
    struct publication publication;
    if (!publication_read(memory, runtime, &publication))
        return layout->minor < FIRST_PUBLISHING_MINOR;
    if (publication.version >> 16 != 0x300 + (uint64_t)layout->minor ||
        publication.free_threaded != (uint64_t)layout->free_threaded)
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(published); i++) {
        if (published[i].by_build[build] == ABSENT)
            continue;
        uint64_t offset = memory_word(memory, field_at(runtime, published[i].by_build[build]));
        if (offset > MAX_PUBLISHED_OFFSET)
            return false;
        G_STRUCT_MEMBER(int, layout, published[i].slot) = (int)offset;
    }
    return true;
}

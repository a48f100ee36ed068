/* Bounded little-endian reads from a buffer of hostile bytes. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/** Reading past the end gives zeros and sets @overrun, so one check can follow many reads. */
struct cursor {
    const uint8_t *bytes;
    size_t length;
    size_t position;
    bool overrun;
};

static inline uint64_t cursor_uint_at(struct cursor *cursor, size_t offset, size_t width)
{
    uint64_t value = 0;
    if (offset > cursor->length || width > cursor->length - offset)
        cursor->overrun = true;
    else
        memcpy(&value, cursor->bytes + offset, width);
    return value;
}

static inline uint64_t cursor_uint(struct cursor *cursor, size_t width)
{
    uint64_t value = cursor_uint_at(cursor, cursor->position, width);
    cursor->position += width;
    return value;
}

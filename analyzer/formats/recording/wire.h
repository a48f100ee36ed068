/* The numbers and marks of which a sample's bytes are made. */
#pragma once

#include <glib.h>

#include "base/cursor.h"

enum definition {
    DEFINITIONS_END,
    DEFINE_TEXT,
    DEFINE_FRAME,
    DEFINE_STACK,
};

/** What a list is built with, from its rows in the sample before. The rest of a step is a count. */
enum step {
    STEP_KEEP,   /* that many rows are as they were */
    STEP_SEEK,   /* the next old row is that one */
    STEP_CHANGE, /* the next old row, with the changes that follow */
    STEP_ADD,    /* a blank row, with the changes that follow */
};

enum {
    STEP_BITS = 2,
    ROW_END = 0,
    SAMPLE_MARK = DEFINE_STACK + 1, /* may come before the definitions */
};

static inline uint64_t wire_tag(unsigned field, bool list)
{
    return (uint64_t)field << 1 | list;
}

static inline void wire_put(GString *out, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        g_string_append_c(out, (char)(value | 0x80));
    g_string_append_c(out, (char)value);
}

static inline uint64_t wire_get(struct cursor *cursor)
{
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        uint64_t byte = cursor_uint(cursor, 1);
        value |= (byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    cursor->overrun = true;
    return 0;
}

/** Small differences of either sign give small numbers. */
static inline uint64_t wire_difference(uint64_t value, uint64_t old)
{
    uint64_t difference = value - old;
    return difference << 1 ^ (0 - (difference >> 63));
}

static inline uint64_t wire_apply(uint64_t difference, uint64_t old)
{
    return old + (difference >> 1 ^ (0 - (difference & 1)));
}

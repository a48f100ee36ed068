/* CPython describes the formats in Objects/lnotab_notes.txt and in InternalDocs. */
#include "runtime/cpython/tables.h"

#include "model/names.h"

enum {
    NO_LINE_DELTA = -128,
    CHUNK_BITS = 6,
    CHUNK_MASK = 63,
    MORE_CHUNKS = 64,
    ENTRY_START = 128,
    LOCATION_SAME_LINE = 10,
    LOCATION_NO_COLUMNS = 13,
    LOCATION_LONG = 14,
    LOCATION_NONE = 15,
    INSTRUCTION_BYTES = 2,
};

struct bytes {
    const uint8_t *data;
    size_t size;
    size_t at;
};

static struct bytes bytes_of(GBytes *table)
{
    struct bytes bytes = {};
    bytes.data = g_bytes_get_data(table, &bytes.size);
    return bytes;
}

static uint8_t take(struct bytes *bytes)
{
    return bytes->at < bytes->size ? bytes->data[bytes->at++] : 0;
}

static int64_t line_from_starts(struct bytes bytes, int64_t line, int64_t offset)
{
    while (bytes.at < bytes.size && (offset -= take(&bytes)) >= 0)
        line += (int8_t)take(&bytes);
    return line;
}

static int64_t line_from_ranges(struct bytes bytes, int64_t line, int64_t offset)
{
    while (bytes.at < bytes.size) {
        offset -= take(&bytes);
        int8_t delta = (int8_t)take(&bytes);
        line += delta == NO_LINE_DELTA ? 0 : delta;
        if (offset < 0)
            return delta == NO_LINE_DELTA ? LINE_UNKNOWN : line;
    }
    return LINE_UNKNOWN;
}

static int64_t take_line_delta(struct bytes *bytes)
{
    uint32_t value = 0;
    uint8_t chunk = MORE_CHUNKS;
    for (unsigned shift = 0; chunk & MORE_CHUNKS && shift < 32; shift += CHUNK_BITS) {
        chunk = take(bytes);
        value |= (uint32_t)(chunk & CHUNK_MASK) << shift;
    }
    return value & 1 ? -(int64_t)(value >> 1) : (int64_t)(value >> 1);
}

static int64_t line_from_locations(struct bytes bytes, int64_t line, int64_t offset)
{
    while (bytes.at < bytes.size) {
        uint8_t head = take(&bytes);
        int form = head >> 3 & 15;
        if (!(head & ENTRY_START))
            continue;
        if (form == LOCATION_NO_COLUMNS || form == LOCATION_LONG)
            line += take_line_delta(&bytes);
        else if (form > LOCATION_SAME_LINE && form < LOCATION_NO_COLUMNS)
            line += form - LOCATION_SAME_LINE;
        offset -= (int64_t)((head & 7) + 1) * INSTRUCTION_BYTES;
        if (offset < 0)
            return form == LOCATION_NONE ? LINE_UNKNOWN : line;
    }
    return LINE_UNKNOWN;
}

int table_line(GBytes *table, int minor, int first_line, int offset)
{
    int64_t line = offset < 0    ? first_line
                   : minor == 9  ? line_from_starts(bytes_of(table), first_line, offset)
                   : minor == 10 ? line_from_ranges(bytes_of(table), first_line, offset)
                                 : line_from_locations(bytes_of(table), first_line, offset);
    return line > 0 && line <= G_MAXINT ? (int)line : LINE_UNKNOWN;
}

static uint32_t take_handler_number(struct bytes *bytes)
{
    uint32_t value = 0;
    for (uint8_t chunk = MORE_CHUNKS; chunk & MORE_CHUNKS;) {
        chunk = take(bytes);
        value = value << CHUNK_BITS | (chunk & CHUNK_MASK);
    }
    return value;
}

unsigned table_handler_depth(GBytes *table, int offset)
{
    struct bytes bytes = bytes_of(table);
    uint32_t instruction = (uint32_t)offset / INSTRUCTION_BYTES;
    while (bytes.at < bytes.size) {
        uint32_t start = take_handler_number(&bytes);
        uint32_t length = take_handler_number(&bytes);
        take_handler_number(&bytes);
        uint32_t depth = take_handler_number(&bytes) >> 1;
        if (instruction - start < length)
            return depth;
    }
    return 0;
}

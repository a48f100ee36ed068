/* Every field of a snapshot that a recording holds, so that one piece of code can save them all. */
#pragma once

#include <string.h>

#include "formats/recording/wire.h"
#include "model/snapshot.h"

enum field_type {
    FIELD_NUMBER,
    FIELD_TEXT = DEFINE_TEXT,
    FIELD_FRAME = DEFINE_FRAME,
    FIELD_STACK = DEFINE_STACK,
    FIELD_LIST,
    FIELD_THREAD,
    FIELD_EXECUTOR,
    FIELD_WAIT,
};

struct field {
    const char *name;
    size_t offset;
    size_t size;
    enum field_type type;
    bool required; /* it cannot be nullptr */
    int64_t least;
    int64_t most;
    int64_t blank;
    const struct table *items; /* of a list */
};

struct table {
    const char *name;
    size_t row_size;
    const struct field *fields; /* the first has the number 1 in the file */
    size_t field_count;
    uint64_t most_rows;
    bool keyed; /* its first field tells which row of the sample before is the same thing */
};

/**
 * A snapshot that can be copied and compared row by row. Every list is a GArray of structs, and in
 * place of a pointer to a thread, an executor or a wait stands its index plus 1.
 */
struct flat {
    struct snapshot head; /* whose own four arrays are nullptr */
    GArray *notes;
    GArray *threads;
    GArray *executors;
    GArray *waits;
};

extern const struct table flat_table, thread_table, executor_table, wait_table, edge_table,
    frame_table;

#define FOR_EACH_FIELD(item, table)                                                                \
    for (const struct field *(item) = (table)->fields;                                             \
         (size_t)((item) - (table)->fields) < (table)->field_count; (item)++)

static inline bool field_is_link(const struct field *field)
{
    return field->type >= FIELD_THREAD;
}

static inline uint64_t field_get(const struct field *field, const void *row)
{
    const char *at = (const char *)row + field->offset;
    if (field->size == sizeof(bool))
        return *(const bool *)at;
    if (field->size == sizeof(int32_t))
        return field->least < 0 ? (uint64_t)*(const int32_t *)at : *(const uint32_t *)at;
    uint64_t value = 0;
    memcpy(&value, at, sizeof value);
    return value;
}

static inline void field_set(const struct field *field, void *row, uint64_t value)
{
    char *at = (char *)row + field->offset;
    if (field->size == sizeof(bool))
        *(bool *)at = value != 0;
    else if (field->size == sizeof(int32_t))
        *(uint32_t *)at = (uint32_t)value;
    else
        memcpy(at, &value, sizeof value);
}

static inline const void *field_pointer(const struct field *field, const void *row)
{
    const void *pointer = nullptr;
    memcpy(&pointer, (const char *)row + field->offset, sizeof pointer);
    return pointer;
}

static inline GArray **field_list(const struct field *field, const void *row)
{
    return (GArray **)((char *)row + field->offset);
}

static inline void *table_row(const struct table *table, const GArray *list, size_t index)
{
    return list->data + index * table->row_size;
}

void table_blank_row(const struct table *table, void *row);
/** Lets go of a row's lists, and leaves them nullptr. */
void table_clear_row(const struct table *table, void *row);
/** Lets go of @list, which may be nullptr, and of its rows' lists. */
void table_free_list(const struct table *table, GArray *list);

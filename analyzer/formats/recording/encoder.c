#include "formats/recording/encoder.h"

#include "base/limits.h"
#include "formats/recording/flat.h"
#include "formats/recording/wire.h"

struct encoder {
    GHashTable *numbers[DEFINE_STACK + 1]; /* of what has been defined, from 1 */
    GString *definitions;
    struct flat previous;
};

struct encoder *encoder_new(void)
{
    struct encoder *encoder = g_new0(struct encoder, 1);
    for (size_t i = 0; i < G_N_ELEMENTS(encoder->numbers); i++)
        encoder->numbers[i] = address_table_new(nullptr);
    encoder_restart(encoder);
    return encoder;
}

void encoder_free(struct encoder *encoder)
{
    if (!encoder)
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(encoder->numbers); i++)
        g_hash_table_unref(encoder->numbers[i]);
    table_clear_row(&flat_table, &encoder->previous);
    g_free(encoder);
}

void encoder_restart(struct encoder *encoder)
{
    table_clear_row(&flat_table, &encoder->previous);
    table_blank_row(&flat_table, &encoder->previous);
}

static void put_row(struct encoder *encoder, GString *out, const struct table *table,
                    const void *row, const void *old);
static uint64_t number_of(struct encoder *encoder, enum definition kind, const void *item);

static void put_definition(struct encoder *encoder, GString *out, enum definition kind,
                           const void *item)
{
    wire_put(out, kind);
    if (kind == DEFINE_TEXT) {
        size_t length = strnlen(item, MAX_SENTENCE_BYTES);
        wire_put(out, length);
        g_string_append_len(out, item, (gssize)length);
    } else if (kind == DEFINE_FRAME) {
        put_row(encoder, out, &frame_table, item, &(struct frame){});
    } else {
        const struct stack *stack = item;
        unsigned depth = MIN(stack->depth, MAX_STACK_DEPTH);
        wire_put(out, depth < stack->depth ? STACK_TOO_DEEP : stack->end);
        wire_put(out, depth);
        for (unsigned i = 0; i < depth; i++)
            wire_put(out, number_of(encoder, DEFINE_FRAME, stack->frames[i]));
    }
}

static uint64_t number_of(struct encoder *encoder, enum definition kind, const void *item)
{
    GHashTable *numbers = encoder->numbers[kind];
    uint64_t number = from_key(g_hash_table_lookup(numbers, item));
    if (number || !item)
        return number;
    // Its parts are defined meanwhile, and must come first.
    g_autoptr(GString) definition = g_string_new(nullptr);
    put_definition(encoder, definition, kind, item);
    g_string_append_len(encoder->definitions, definition->str, (gssize)definition->len);
    number = g_hash_table_size(numbers) + 1;
    g_hash_table_insert(numbers, (gpointer)item, as_key(number));
    return number;
}

static bool rows_equal(const struct table *table, const void *row, const void *old);

static bool lists_equal(const struct table *table, const GArray *list, const GArray *old)
{
    if (list == old || !list || !old || list->len != old->len)
        return list == old;
    for (size_t i = 0; i < list->len; i++)
        if (!rows_equal(table, table_row(table, list, i), table_row(table, old, i)))
            return false;
    return true;
}

static bool fields_equal(const struct field *field, const void *row, const void *old)
{
    if (field->type == FIELD_LIST)
        return lists_equal(field->items, *field_list(field, row), *field_list(field, old));
    return field_get(field, row) == field_get(field, old);
}

static bool rows_equal(const struct table *table, const void *row, const void *old)
{
    FOR_EACH_FIELD (field, table)
        if (!fields_equal(field, row, old))
            return false;
    return true;
}

struct list_writer {
    GString *out;
    const struct table *table;
    const GArray *old;
    size_t next;           /* of the old rows */
    size_t kept;           /* rows that no step has yet been written for */
    size_t unused;         /* how many more old rows may be used */
    GHashTable *positions; /* from a key to its old row plus 1; nullptr until needed */
};

static void put_kept(struct list_writer *writer)
{
    if (writer->kept)
        wire_put(writer->out, writer->kept << STEP_BITS | STEP_KEEP);
    writer->kept = 0;
}

static void put_step(struct list_writer *writer, enum step step, size_t count)
{
    put_kept(writer);
    wire_put(writer->out, count << STEP_BITS | step);
}

static gpointer key_of(const struct table *table, const void *row)
{
    return as_key(field_get(table->fields, row));
}

/** The old row to describe @row from, or nullptr. */
static const void *take_old_row(struct list_writer *writer, const void *row)
{
    const struct table *table = writer->table;
    if (writer->unused == 0)
        return nullptr;
    if (table->keyed &&
        (writer->next == writer->old->len ||
         key_of(table, row) != key_of(table, table_row(table, writer->old, writer->next)))) {
        if (!writer->positions) {
            writer->positions = address_table_new(nullptr);
            for (size_t i = 0; i < writer->old->len; i++)
                g_hash_table_insert(writer->positions,
                                    key_of(table, table_row(table, writer->old, i)), as_key(i + 1));
        }
        size_t position = from_key(g_hash_table_lookup(writer->positions, key_of(table, row)));
        if (position == 0)
            return nullptr;
        writer->next = position - 1;
        put_step(writer, STEP_SEEK, writer->next);
    }
    writer->unused--;
    return table_row(table, writer->old, writer->next++);
}

static void put_list(struct encoder *encoder, GString *out, const struct table *table,
                     const GArray *list, const GArray *old)
{
    wire_put(out, list ? list->len + 1 : 0);
    g_autofree void *blank = g_malloc(table->row_size);
    table_blank_row(table, blank);
    struct list_writer writer = {out, table, old, .unused = old ? old->len : 0};
    for (size_t i = 0; list && i < list->len; i++) {
        const void *row = table_row(table, list, i);
        const void *old_row = take_old_row(&writer, row);
        if (old_row && rows_equal(table, row, old_row)) {
            writer.kept++;
            continue;
        }
        put_step(&writer, old_row ? STEP_CHANGE : STEP_ADD, 0);
        put_row(encoder, out, table, row, old_row ?: blank);
    }
    put_kept(&writer);
    g_clear_pointer(&writer.positions, g_hash_table_unref);
}

static void put_row(struct encoder *encoder, GString *out, const struct table *table,
                    const void *row, const void *old)
{
    FOR_EACH_FIELD (field, table) {
        if (fields_equal(field, row, old))
            continue;
        wire_put(out, wire_tag((unsigned)(field - table->fields) + 1, field->type == FIELD_LIST));
        if (field->type == FIELD_LIST)
            put_list(encoder, out, field->items, *field_list(field, row), *field_list(field, old));
        else if (field->type == FIELD_NUMBER || field_is_link(field))
            wire_put(out, wire_difference(field_get(field, row), field_get(field, old)));
        else
            wire_put(out,
                     number_of(encoder, (enum definition)field->type, field_pointer(field, row)));
    }
    wire_put(out, ROW_END);
}

void encoder_add(struct encoder *encoder, const struct snapshot *snapshot, GString *definitions,
                 GString *changes)
{
    struct flat flat;
    flat_from_snapshot(&flat, snapshot);
    encoder->definitions = definitions;
    put_row(encoder, changes, &flat_table, &flat, &encoder->previous);
    wire_put(definitions, DEFINITIONS_END);
    table_clear_row(&flat_table, &encoder->previous);
    encoder->previous = flat;
}

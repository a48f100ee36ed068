#include "formats/recording/decoder.h"

#include "base/limits.h"
#include "base/text.h"
#include "formats/recording/flat.h"

/* About what it takes to intern a text, a frame or a stack, besides its contents. */
enum {
    DEFINITION_BYTES = 64
};

struct decoder {
    struct names *names;
    GPtrArray *defined[DEFINE_STACK + 1]; /* by number; the first is nullptr */
    uint64_t defined_bytes;
    GPtrArray *frames; /* of the stack that is being defined */
    struct flat flat;
    uint64_t rows; /* in all its lists */
};

struct decoder *decoder_new(struct names *names)
{
    struct decoder *decoder = g_new0(struct decoder, 1);
    decoder->names = names;
    for (size_t i = 0; i < G_N_ELEMENTS(decoder->defined); i++) {
        decoder->defined[i] = g_ptr_array_new();
        g_ptr_array_add(decoder->defined[i], nullptr);
    }
    decoder->frames = g_ptr_array_new();
    decoder_restart(decoder);
    return decoder;
}

void decoder_free(struct decoder *decoder)
{
    if (!decoder)
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(decoder->defined); i++)
        g_ptr_array_unref(decoder->defined[i]);
    g_ptr_array_unref(decoder->frames);
    table_clear_row(&flat_table, &decoder->flat);
    g_free(decoder);
}

void decoder_restart(struct decoder *decoder)
{
    table_clear_row(&flat_table, &decoder->flat);
    table_blank_row(&flat_table, &decoder->flat);
    decoder->rows = 0;
}

static bool skip_value(struct cursor *in, uint64_t tag, unsigned depth);

static bool skip_row(struct cursor *in, unsigned depth)
{
    for (uint64_t tag = 0; (tag = wire_get(in)) != ROW_END;)
        if (!skip_value(in, tag, depth))
            return false;
    return !in->overrun;
}

/** A field that a later poolscope added. */
static bool skip_value(struct cursor *in, uint64_t tag, unsigned depth)
{
    uint64_t value = wire_get(in);
    for (uint64_t rows = 1; tag & 1 && rows < value;) {
        uint64_t step = wire_get(in);
        enum step kind = step % (1 << STEP_BITS);
        if (in->overrun || depth == MAX_LIST_DEPTH ||
            (kind > STEP_SEEK && !skip_row(in, depth + 1)))
            return false;
        rows += kind == STEP_KEEP ? step >> STEP_BITS : kind != STEP_SEEK;
    }
    return true;
}

static bool read_row(struct decoder *decoder, struct cursor *in, const struct table *table,
                     void *row);

static uint64_t rows_in(const struct table *table, const GArray *list)
{
    uint64_t rows = list ? list->len : 0;
    FOR_EACH_FIELD (field, table) {
        for (size_t i = 0; field->type == FIELD_LIST && list && i < list->len; i++) {
            const GArray *inner = *field_list(field, table_row(table, list, i));
            rows += inner ? inner->len : 0;
        }
    }
    return rows;
}

struct list_reader {
    const struct table *table;
    GArray *list;
    uint64_t wanted;
    const GArray *old;
    uint64_t next;   /* of the old rows */
    uint64_t unused; /* how many more of them may be used */
};

static bool take_old_rows(struct decoder *decoder, struct list_reader *reader, uint64_t count)
{
    const struct table *table = reader->table;
    if (count == 0 || count > reader->unused || count > reader->wanted - reader->list->len ||
        reader->next + count > reader->old->len)
        return false;
    g_array_append_vals(reader->list, table_row(table, reader->old, reader->next), (guint)count);
    FOR_EACH_FIELD (field, table) {
        for (size_t i = 0; field->type == FIELD_LIST && i < count; i++) {
            GArray *inner = *field_list(field, table_row(table, reader->old, reader->next + i));
            decoder->rows += inner ? g_array_ref(inner)->len : 0;
        }
    }
    decoder->rows += count;
    reader->next += count;
    reader->unused -= count;
    return true;
}

static bool read_step(struct decoder *decoder, struct cursor *in, struct list_reader *reader)
{
    uint64_t step = wire_get(in);
    size_t position = reader->list->len;
    switch (step % (1 << STEP_BITS)) {
    case STEP_KEEP:
        return take_old_rows(decoder, reader, step >> STEP_BITS);
    case STEP_SEEK:
        reader->next = step >> STEP_BITS;
        return true;
    case STEP_CHANGE:
        if (!take_old_rows(decoder, reader, 1))
            return false;
        break;
    default:
        g_array_set_size(reader->list, (guint)position + 1);
        table_blank_row(reader->table, table_row(reader->table, reader->list, position));
        decoder->rows++;
    }
    return read_row(decoder, in, reader->table, table_row(reader->table, reader->list, position));
}

/** Makes a new list, as snapshots may share the old one. */
static bool read_list(struct decoder *decoder, struct cursor *in, const struct table *table,
                      GArray **list)
{
    uint64_t count = wire_get(in);
    GArray *old = *list;
    guint old_count = old ? old->len : 0;
    decoder->rows -= rows_in(table, old);
    *list = count ? g_array_sized_new(FALSE, FALSE, (guint)table->row_size, old_count) : nullptr;
    struct list_reader reader = {table, *list, count - 1, old, .unused = old_count};
    bool good = count <= table->most_rows + 1;
    while (good && *list && (*list)->len < reader.wanted)
        good = read_step(decoder, in, &reader) && decoder->rows <= MAX_SAMPLE_ROWS;
    table_free_list(table, old);
    return good;
}

static bool read_field(struct decoder *decoder, struct cursor *in, const struct field *field,
                       void *row)
{
    if (field->type == FIELD_LIST)
        return read_list(decoder, in, field->items, field_list(field, row));
    uint64_t value = wire_get(in);
    if (field->type == FIELD_NUMBER || field_is_link(field)) {
        value = wire_apply(value, field_get(field, row));
        if (!field_is_link(field) &&
            ((int64_t)value < field->least || (int64_t)value > field->most))
            return false;
    } else {
        const GPtrArray *defined = decoder->defined[field->type];
        if (value >= defined->len)
            return false;
        value = from_key(defined->pdata[value]);
    }
    field_set(field, row, value);
    return true;
}

static bool read_row(struct decoder *decoder, struct cursor *in, const struct table *table,
                     void *row)
{
    uint64_t last = 0;
    for (uint64_t tag = 0; (tag = wire_get(in)) != ROW_END; last = tag >> 1) {
        if (tag >> 1 <= last)
            return false;
        const struct field *field =
            tag >> 1 <= table->field_count ? &table->fields[(tag >> 1) - 1] : nullptr;
        if (field ? (tag & 1) != (field->type == FIELD_LIST) || !read_field(decoder, in, field, row)
                  : !skip_value(in, tag, 0))
            return false;
    }
    FOR_EACH_FIELD (field, table)
        if (field->required && !field_get(field, row))
            return false;
    return !in->overrun;
}

static const void *define_text(struct decoder *decoder, struct cursor *in)
{
    uint64_t length = wire_get(in);
    if (in->overrun || length > MAX_SENTENCE_BYTES || length > in->length - in->position)
        return nullptr;
    const char *bytes = (const char *)in->bytes + in->position;
    in->position += length;
    decoder->defined_bytes += length;
    return names_take(decoder->names, text_sanitise(bytes, length));
}

static const void *define_frame(struct decoder *decoder, struct cursor *in)
{
    struct frame frame = {};
    if (!read_row(decoder, in, &frame_table, &frame))
        return nullptr;
    return names_native_frame(decoder->names, frame.function, frame.file, frame.line, frame.module);
}

static const void *define_stack(struct decoder *decoder, struct cursor *in)
{
    uint64_t end = wire_get(in);
    uint64_t depth = wire_get(in);
    if (end > STACK_INFERRED || depth > MAX_STACK_DEPTH)
        return nullptr;
    const GPtrArray *frames = decoder->defined[DEFINE_FRAME];
    g_ptr_array_set_size(decoder->frames, (int)depth);
    for (size_t i = 0; i < depth; i++) {
        uint64_t number = wire_get(in);
        if (number == 0 || number >= frames->len)
            return nullptr;
        decoder->frames->pdata[i] = frames->pdata[number];
    }
    decoder->defined_bytes += depth * sizeof(void *);
    return names_stack(decoder->names, (const struct frame *const *)decoder->frames->pdata,
                       (unsigned)depth, (enum stack_end)end);
}

bool decoder_define(struct decoder *decoder, struct cursor *definitions)
{
    static const void *(*const definers[])(struct decoder *, struct cursor *) = {
        [DEFINE_TEXT] = define_text, [DEFINE_FRAME] = define_frame, [DEFINE_STACK] = define_stack};
    for (uint64_t kind = 0; (kind = wire_get(definitions)) != DEFINITIONS_END;) {
        const void *item = kind <= DEFINE_STACK ? definers[kind](decoder, definitions) : nullptr;
        decoder->defined_bytes += DEFINITION_BYTES;
        if (!item || decoder->defined_bytes > MAX_DEFINED_BYTES)
            return false;
        g_ptr_array_add(decoder->defined[kind], (gpointer)item);
    }
    return !definitions->overrun;
}

bool decoder_apply(struct decoder *decoder, struct cursor *changes)
{
    return read_row(decoder, changes, &flat_table, &decoder->flat);
}

struct snapshot *decoder_snapshot(const struct decoder *decoder)
{
    return flat_to_snapshot(&decoder->flat);
}

/* The recording format, without a process: what goes in comes out, whatever befalls the file. */
#include "formats/file_kind.h"
#include "formats/recording/decoder.h"
#include "formats/recording/flat.h"
#include "formats/recording/framing.h"
#include "formats/recording/reader.h"
#include "formats/recording/writer.h"
#include "support/test.h"

enum {
    FEWEST_ROWS = 3
};

struct maker {
    GRand *random;
    struct names *names;
};

static int32_t below(const struct maker *maker, int32_t end)
{
    return g_rand_int_range(maker->random, 0, end);
}

static const char *some_text(const struct maker *maker)
{
    return names_take(maker->names, g_strdup_printf("t\u00e9xt %d", below(maker, 50)));
}

static const struct frame *some_frame(const struct maker *maker)
{
    return names_native_frame(maker->names, some_text(maker),
                              below(maker, 2) ? some_text(maker) : nullptr, below(maker, 9) - 1,
                              below(maker, 2) ? some_text(maker) : nullptr);
}

static uint64_t some_value(const struct maker *maker, const struct field *field)
{
    if (field->type == FIELD_NUMBER) {
        int64_t choices[] = {field->least, field->most, below(maker, 2), below(maker, INT32_MAX)};
        int64_t choice = choices[below(maker, G_N_ELEMENTS(choices))];
        return (uint64_t)MIN(choice, field->most);
    }
    if (!field->required && below(maker, 3) == 0)
        return 0;
    if (field_is_link(field))
        return (uint64_t)below(maker, FEWEST_ROWS) + 1;
    const struct frame *frames[] = {some_frame(maker), some_frame(maker)};
    if (field->type == FIELD_STACK)
        return from_key(names_stack(maker->names, frames, (unsigned)below(maker, 3),
                                    (enum stack_end)below(maker, STACK_INFERRED + 1)));
    return field->type == FIELD_TEXT ? from_key(some_text(maker)) : from_key(frames[0]);
}

static void change_row(const struct maker *maker, const struct table *table, void *row, bool all);

/** Rows come, go, change and trade places, in a new list as snapshots share the old one. */
static GArray *changed_list(const struct maker *maker, const struct table *table, GArray *old)
{
    GArray *list = g_array_new(FALSE, TRUE, (guint)table->row_size);
    for (guint i = 0; old && i < old->len; i++) {
        if (below(maker, 5) == 0) {
            table_clear_row(table, table_row(table, old, i));
            continue;
        }
        guint place = below(maker, 4) ? list->len : 0;
        g_array_insert_vals(list, place, table_row(table, old, i), 1);
        if (below(maker, 2))
            change_row(maker, table, table_row(table, list, place), false);
    }
    while (list->len < FEWEST_ROWS || below(maker, 2)) {
        g_array_set_size(list, list->len + 1);
        change_row(maker, table, table_row(table, list, list->len - 1), true);
    }
    g_clear_pointer(&old, g_array_unref);
    return list;
}

static void change_row(const struct maker *maker, const struct table *table, void *row, bool all)
{
    FOR_EACH_FIELD (field, table) {
        if (field->type == FIELD_LIST && (all || below(maker, 4)))
            *field_list(field, row) = changed_list(maker, field->items, *field_list(field, row));
        else if (field->type != FIELD_LIST && (all || below(maker, 4) == 0))
            field_set(field, row, some_value(maker, field));
    }
    if (table == &edge_table) {
        int32_t kept = below(maker, 3);
        for (int32_t i = 0; i < 3; i++)
            field_set(&table->fields[i], row, i == kept ? 1 + (uint64_t)below(maker, 3) : 0);
    }
}

static GPtrArray *make_samples(struct names *names, guint32 seed, unsigned count)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    GPtrArray *samples = g_ptr_array_new_with_free_func((GDestroyNotify)snapshot_free);
    struct flat flat = {};
    for (unsigned i = 0; i < count; i++) {
        change_row(&(struct maker){random, names}, &flat_table, &flat, i == 0);
        g_ptr_array_add(samples, flat_to_snapshot(&flat));
        assert_non_null(samples->pdata[i]);
    }
    table_clear_row(&flat_table, &flat);
    return samples;
}

static void assert_rows_equal(const struct table *table, const void *row, const void *expected)
{
    FOR_EACH_FIELD (field, table) {
        if (field->type != FIELD_LIST) {
            if (field_get(field, row) != field_get(field, expected))
                fail_msg("%s.%s differs", table->name, field->name);
            continue;
        }
        const GArray *list = *field_list(field, row);
        const GArray *wanted = *field_list(field, expected);
        assert_int_equal(list ? list->len + 1 : 0, wanted ? wanted->len + 1 : 0);
        for (guint i = 0; list && wanted && i < list->len; i++)
            assert_rows_equal(field->items, table_row(field->items, list, i),
                              table_row(field->items, wanted, i));
    }
}

static void assert_snapshots_equal(const struct snapshot *snapshot, const struct snapshot *expected)
{
    struct flat flat;
    struct flat wanted;
    flat_from_snapshot(&flat, snapshot);
    flat_from_snapshot(&wanted, expected);
    assert_rows_equal(&flat_table, &flat, &wanted);
    table_clear_row(&flat_table, &flat);
    table_clear_row(&flat_table, &wanted);
}

/** @ends gets the file's length after each sample, and may be nullptr. */
static GString *record(const GPtrArray *samples, size_t *ends)
{
    struct recording_writer *writer = recording_writer_new();
    GString *file = g_string_new(nullptr);
    for (guint i = 0; i < samples->len; i++) {
        const GString *bytes = recording_writer_add(writer, samples->pdata[i], i % 2);
        g_string_append_len(file, bytes->str, (gssize)bytes->len);
        if (ends)
            ends[i] = file->len;
    }
    recording_writer_free(writer);
    return file;
}

static GPtrArray *replay(struct names *names, const char *bytes, size_t length, GError **error)
{
    GPtrArray *samples = g_ptr_array_new_with_free_func((GDestroyNotify)snapshot_free);
    struct input *input = input_open(scratch_file("recording", bytes, (gssize)length), nullptr);
    enum file_kind kind = FILE_TEXT;
    assert_true(file_kind_of(input, &kind, nullptr) && kind == FILE_RECORDING);
    struct recording_reader *reader = recording_reader_new(input, names, error);
    struct snapshot *snapshot = nullptr;
    while (reader && recording_reader_next(reader, &snapshot, error) && snapshot)
        g_ptr_array_add(samples, snapshot);
    recording_reader_free(reader);
    return samples;
}

static void random_samples_come_back_equal(void **)
{
    for (guint32 seed = 0; seed < 40; seed++) {
        g_autoptr(Names) names = names_new();
        g_autoptr(GPtrArray) samples = make_samples(names, seed, 20);
        g_autoptr(GString) file = record(samples, nullptr);
        g_autoptr(GPtrArray) replayed = replay(names, file->str, file->len, nullptr);
        assert_int_equal(replayed->len, samples->len);
        for (guint i = 0; i < samples->len; i++)
            assert_snapshots_equal(replayed->pdata[i], samples->pdata[i]);
    }
}

static void a_cut_anywhere_keeps_the_whole_samples(void **)
{
    g_autoptr(Names) names = names_new();
    g_autoptr(GPtrArray) samples = make_samples(names, 1, 3);
    size_t ends[3];
    g_autoptr(GString) file = record(samples, ends);
    guint whole = 0;
    for (size_t length = strlen(RECORDING_MAGIC); length < file->len; length++) {
        bool between = length == ends[whole];
        whole += between;
        g_autoptr(GError) error = nullptr;
        g_autoptr(GPtrArray) replayed = replay(names, file->str, length, &error);
        assert_int_equal(replayed->len, whole);
        assert_int_equal(error != nullptr, whole == 0);
        if (whole == 0)
            continue;
        const GPtrArray *notes = ((struct snapshot *)replayed->pdata[whole - 1])->notes;
        assert_int_equal(strstr(notes->pdata[notes->len - 1], "cut off") == nullptr, between);
    }
}

static void damage_is_never_taken_for_the_end(void **)
{
    g_autoptr(Names) names = names_new();
    g_autoptr(GPtrArray) samples = make_samples(names, 2, 3);
    size_t ends[3];
    g_autoptr(GString) file = record(samples, ends);
    for (size_t at = ends[0]; at < ends[1]; at++) {
        file->str[at] ^= 0x10;
        g_autoptr(GPtrArray) replayed = replay(names, file->str, file->len, nullptr);
        file->str[at] ^= 0x10;
        assert_int_equal(replayed->len, 1);
        assert_contains(((struct snapshot *)replayed->pdata[0])->incomplete ?: "", "damaged");
    }
}

static void a_newer_version_is_refused_by_name(void **)
{
    static const char header[] = RECORDING_MAGIC "2 9.1.0\n";
    g_autoptr(Names) names = names_new();
    g_autoptr(GError) error = nullptr;
    g_autoptr(GPtrArray) replayed = replay(names, header, strlen(header), &error);
    assert_int_equal(replayed->len, 0);
    assert_contains(error->message, "format version 2, from poolscope 9.1.0");
}

static void fields_of_a_later_poolscope_are_skipped(void **)
{
    static const uint8_t bytes[] = {
        DEFINE_TEXT, 3, 'a',      '\x1b', 'b', DEFINITIONS_END, 3 << 1, 14, // pid 7
        5 << 1,      1,                                                     // runtime
        60 << 1,     5,                                                     // a number
        61 << 1 | 1, 2, STEP_ADD, 1 << 1, 9,   ROW_END,                     // a list of one row
        ROW_END,
    };
    g_autoptr(Names) names = names_new();
    struct decoder *decoder = decoder_new(names);
    struct cursor in = {.bytes = bytes, .length = sizeof bytes};
    assert_true(decoder_define(decoder, &in));
    assert_true(decoder_apply(decoder, &in));
    g_autoptr(Snapshot) snapshot = decoder_snapshot(decoder);
    assert_non_null(snapshot);
    assert_int_equal(snapshot->pid, 7);
    assert_string_equal(snapshot->runtime, "a?b");
    assert_int_equal(snapshot->gc_count, UNKNOWN);
    decoder_free(decoder);
}

static bool is_saved(const struct table *table, const char *type, const char *member)
{
    bool saved = false;
    FOR_EACH_FIELD (field, table) {
        g_autofree char *path = g_strdup_printf("%s.%s.", table->name, field->name);
        g_autofree char *plain = g_strdup_printf("%s.%s.", type, member);
        g_autofree char *in_head = g_strdup_printf("%s.head.%s.", type, member);
        saved |= strstr(path, plain) || strstr(path, in_head) ||
                 (field->items && is_saved(field->items, type, member));
    }
    return saved;
}

static char *source_text(const char *name)
{
    g_autofree char *path = g_build_filename(SOURCE_DIR, "analyzer", name, nullptr);
    char *text = nullptr;
    assert_true(g_file_get_contents(path, &text, nullptr, nullptr));
    return text;
}

/** Pairs of a type's name and its body, for each "@keyword name {" of the model, from index 1. */
static char **model_types(const char *keyword)
{
    g_autofree char *snapshot = source_text("model/snapshot.h");
    g_autofree char *names = source_text("model/names.h");
    g_autofree char *both = g_strconcat(snapshot, names, nullptr);
    g_auto(GStrv) pieces = g_regex_split_simple("/\\*.*?\\*/", both, G_REGEX_DOTALL, 0);
    g_autofree char *code = g_strjoinv("", pieces);
    g_autofree char *pattern = g_strdup_printf("\\n%s (\\w+)\\s\\{([^}]*)\\}", keyword);
    return g_regex_split_simple(pattern, code, 0, 0);
}

static void every_field_of_the_model_is_saved(void **)
{
    // These follow from the rest, or serve only to build a sample before it is published.
    static const char *const derived[] = {"index",           "number",     "qualified",
                                          "frame_addresses", "blocks",     "spare",
                                          "spare_count",     "short_name", nullptr};
    unsigned checked = 0;
    g_auto(GStrv) types = model_types("struct");
    for (char **type = types + 1; type[-1] && type[0]; type += 3) {
        if (g_strv_contains((const char *const[]){"plan", "stack", nullptr}, type[0]))
            continue;
        g_auto(GStrv) members = g_regex_split_simple("(\\w+);", type[1], 0, 0);
        for (char **member = members + 1; member[-1] && member[0]; member += 2, checked++)
            if (!g_strv_contains(derived, *member) && !is_saved(&flat_table, *type, *member) &&
                !is_saved(&frame_table, *type, *member))
                fail_msg("add %s.%s to formats/recording/tables.c", *type, *member);
    }
    assert_true(checked > 100);
}

static void every_value_of_its_enums_is_accepted(void **)
{
    g_autofree char *tables = source_text("formats/recording/tables.c");
    g_autofree char *decoder = source_text("formats/recording/decoder.c");
    unsigned checked = 0;
    g_auto(GStrv) types = model_types("enum");
    for (char **type = types + 1; type[-1] && type[0]; type += 3, checked++) {
        g_auto(GStrv) last = g_regex_split_simple("(\\w+),\\s*$", type[1], 0, 0);
        if (strcmp(*type, "source_kind") != 0 && !strstr(tables, last[1]) &&
            !strstr(decoder, last[1]))
            fail_msg("let formats/recording accept %s, the last of enum %s", last[1], *type);
    }
    assert_true(checked > 8);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_samples_come_back_equal),
        cmocka_unit_test(a_cut_anywhere_keeps_the_whole_samples),
        cmocka_unit_test(damage_is_never_taken_for_the_end),
        cmocka_unit_test(a_newer_version_is_refused_by_name),
        cmocka_unit_test(fields_of_a_later_poolscope_are_skipped),
        cmocka_unit_test(every_field_of_the_model_is_saved),
        cmocka_unit_test(every_value_of_its_enums_is_accepted),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

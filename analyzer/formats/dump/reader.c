#include "formats/dump/reader.h"

#include "formats/dump/importer.h"
#include "formats/dump/lookalike.h"
#include "formats/dump/prefix.h"
#include "formats/dump/scan.h"
#include "formats/dump/sieve.h"
#include "formats/dump/timestamp.h"

enum {
    HISTORY_LINES = 8,
    HISTORY_LINE_BYTES = MAX_PREFIX_BYTES + 100,
    /* This many foreign lines in a row end a dump that has no marks for its start and end. */
    HEADLESS_GAP_LINES = 40,
    GAP_LINES = 5000, /* the same for any dump that has threads */
    PROGRESS_LINES = 1 << 19,
};

/* A javacore comes first, because its lines quote the others'. */
static const struct importer *const importers[] = {
    &javacore_importer,    &json_object_importer, &jvm_header_importer,
    &jvm_text_importer,    &python_text_importer, &native_text_importer,
    &hadoop_text_importer, &json_array_importer,  &plain_java_importer,
};

static_assert(G_N_ELEMENTS(importers) <= SIEVE_GROUPS);

struct dump_reader {
    struct sieve sieve; /* of the importers' marks */
    struct input *input;
    struct names *names;
    void (*progress)(const char *what, double share);
    struct lines *lines;
    uint64_t lines_read;
    struct prefix prefix;
    GHashTable *frame_cache;
    struct lookalike lookalike;
    bool found_any;

    char history[HISTORY_LINES][HISTORY_LINE_BYTES]; /* a ring of the latest foreign lines */
    uint64_t foreign_lines;                          /* since a dump's last line */

    const struct importer *importer;
    void *state;
    struct dump *dump;
};

/** g_str_hash() takes one byte at a time, and frames are long. */
static guint line_hash(gconstpointer key)
{
    const char *text = key;
    size_t length = strlen(text);
    uint64_t hash = length;
    uint64_t word = 0;
    for (; length >= sizeof word; length -= sizeof word, text += sizeof word) {
        memcpy(&word, text, sizeof word);
        hash = hash_mix(hash, word);
    }
    memcpy(&word, text, length);
    return (guint)hash_mix(hash, word);
}

struct dump_reader *dump_reader_new(struct input *input, struct names *names,
                                    void (*progress)(const char *what, double share))
{
    struct dump_reader *reader = g_new0(struct dump_reader, 1);
    reader->input = input;
    reader->names = names;
    reader->progress = progress;
    reader->lines = lines_new(input);
    reader->frame_cache = g_hash_table_new_full(line_hash, g_str_equal, g_free, nullptr);
    for (unsigned i = 0; i < G_N_ELEMENTS(importers); i++)
        for (const char *const *mark = importers[i]->marks; *mark; mark++)
            sieve_add(&reader->sieve, *mark, i);
    return reader;
}

/** The dump that was being read, unless it has no threads. */
static struct dump *finish_dump(struct dump_reader *reader)
{
    g_autoptr(Dump) dump = g_steal_pointer(&reader->dump);
    if (!dump)
        return nullptr;
    reader->importer->finish(reader->state);
    dump_end_stack(dump, STACK_COMPLETE);
    if (dump->snapshot->threads->len == 0)
        return nullptr;
    dump->snapshot->time_ns = dump->snapshot->wall_time_ns;
    reader->found_any = true;
    lines_note_dump(reader->lines);
    return g_steal_pointer(&dump);
}

void dump_reader_free(struct dump_reader *reader)
{
    if (!reader)
        return;
    dump_free(finish_dump(reader));
    lines_free(reader->lines);
    g_hash_table_unref(reader->frame_cache);
    g_free(reader);
}

static void remember(struct dump_reader *reader, const char *text)
{
    char *slot = reader->history[reader->foreign_lines++ % HISTORY_LINES];
    size_t length = strnlen(text, HISTORY_LINE_BYTES - 1);
    memcpy(slot, text, length);
    slot[length] = '\0';
}

static void recall(const struct dump_reader *reader, const char *lines[HISTORY_LINES + 1])
{
    for (uint64_t back = 1; back <= MIN(reader->foreign_lines, HISTORY_LINES); back++) {
        const char *text = reader->history[(reader->foreign_lines - back) % HISTORY_LINES];
        text = prefix_strip(&reader->prefix, text);
        if (*text)
            *lines++ = text;
    }
    *lines = nullptr;
}

/** A line that is a date, or a heading just above the dump that ends in one. */
static int64_t time_before(const char *const *lines)
{
    int64_t ns = UNKNOWN;
    for (const char *const *line = lines; *line; line++)
        if (scan_done(timestamp_scan(*line, &ns)))
            return ns;
    for (const char *at = lines[0]; at && *at; at++) {
        const char *rest = timestamp_scan(at, &ns);
        if (rest && !rest[strspn(rest, " '\"])=-*#:.")])
            return ns;
    }
    return UNKNOWN;
}

static void begin_dump(struct dump_reader *reader, const struct importer *importer,
                       const struct line *line)
{
    const char *lines_before[HISTORY_LINES + 1];
    recall(reader, lines_before);
    reader->dump = dump_new(reader->names, line->number);
    reader->dump->snapshot->wall_time_ns = time_before(lines_before);
    reader->importer = importer;
    reader->state =
        importer->begin(reader->dump, &(struct import_context){lines_before, reader->frame_cache});
    importer->read_line(reader->state, line);
    reader->foreign_lines = 0;
}

static bool continue_dump(struct dump_reader *reader, const struct line *line)
{
    struct dump *dump = reader->dump;
    if (!dump || dump->closed || !reader->importer->read_line(reader->state, line))
        return false;
    if (*line->text)
        reader->foreign_lines = 0;
    return true;
}

/** @text is @whole without a prefix, which may be stale and have taken a mark with it. */
static const struct importer *find_importer(const struct dump_reader *reader, const char *whole,
                                            const char *text, const char **start)
{
    const struct dump *dump = reader->dump;
    bool in_dump = dump && !dump->closed && (!dump->headless || dump->snapshot->threads->len > 0);
    unsigned marked = sieve_line(&reader->sieve, whole);
    for (size_t i = 0; i < G_N_ELEMENTS(importers); i++) {
        if (importers[i]->marks[0] && !(marked >> i & 1))
            continue;
        if (importers[i]->starts_faintly && in_dump)
            continue;
        *start = importers[i]->find_start(importers[i]->marks[0] ? whole : text);
        if (*start)
            return importers[i];
    }
    return nullptr;
}

static bool is_over(const struct dump_reader *reader)
{
    const struct dump *dump = reader->dump;
    return dump->closed || (dump->headless && reader->foreign_lines > HEADLESS_GAP_LINES) ||
           (dump->snapshot->threads->len > 0 && reader->foreign_lines > GAP_LINES);
}

/** Returns the dump that @line ends, if it ends one. */
static struct dump *read_line(struct dump_reader *reader, struct line line)
{
    const char *whole = line.text;
    line.text = prefix_strip(&reader->prefix, whole);
    if (!reader->found_any)
        lookalike_add_line(&reader->lookalike, whole);
    if (continue_dump(reader, &line) || !*whole)
        return nullptr;

    const char *start = nullptr;
    const struct importer *importer = find_importer(reader, whole, line.text, &start);
    if (!importer) {
        remember(reader, whole);
        return reader->dump && is_over(reader) ? finish_dump(reader) : nullptr;
    }
    prefix_learn(&reader->prefix, whole, (size_t)(start - whole));
    bool prefix_changed = start != line.text;
    line.text = start;
    if (prefix_changed && reader->dump && importer->begin == reader->importer->begin &&
        continue_dump(reader, &line))
        return nullptr;
    struct dump *finished = finish_dump(reader);
    begin_dump(reader, importer, &line);
    return finished;
}

static bool explain_no_dump(const struct dump_reader *reader, GError **error)
{
    const char *name = input_name(reader->input);
    if (lines_saw_wide_text(reader->lines))
        return fail(error, ERROR_INPUT,
                    "%s looks like UTF-16 or UTF-32 without a byte order mark; convert it, as in "
                    "`iconv -f UTF-16LE -t UTF-8 FILE | poolscope check -`",
                    name);
    return input_check(reader->input, error) &&
           fail(error, ERROR_INPUT, "%s holds no thread dump: it looks like %s", name,
                lookalike_describe(&reader->lookalike));
}

bool dump_reader_next(struct dump_reader *reader, struct dump **dump, GError **error)
{
    struct line line;
    while (lines_next(reader->lines, &line)) {
        if (++reader->lines_read % PROGRESS_LINES == 0 && reader->progress)
            reader->progress("looking for dumps", input_share_read(reader->input));
        *dump = read_line(reader, line);
        if (*dump)
            return true;
    }
    *dump = finish_dump(reader);
    return reader->found_any || explain_no_dump(reader, error);
}

const char *dump_reader_unread(const struct dump_reader *reader)
{
    g_autoptr(GError) error = nullptr;
    if (!input_check(reader->input, &error))
        return names_string(reader->names, error->message);
    if (!lines_saw_wide_text(reader->lines))
        return nullptr;
    return names_take(reader->names,
                      g_strdup_printf("a part of %s is UTF-16 without a byte order mark and was "
                                      "not read; save each dump in a file of its own",
                                      input_name(reader->input)));
}

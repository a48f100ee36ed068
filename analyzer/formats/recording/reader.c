#include "formats/recording/reader.h"

#include <zlib.h>
#include <zstd.h>

#include "base/clock.h"
#include "base/limits.h"
#include "base/text.h"
#include "formats/recording/decoder.h"
#include "formats/recording/framing.h"
#include "formats/recording/wire.h"

enum chunk {
    CHUNK_WHOLE,
    CHUNK_NONE,
    CHUNK_CUT_OFF,
    CHUNK_DAMAGED,
};

enum {
    /* A small process is quickly judged, and so keeps more of its samples. */
    THREADS_PER_SKIMMED_SAMPLE = 32,
    /* In the lead-up to a change, no rule needs samples that are closer than this. */
    FINEST_STEP_MS = 100,
};

struct sample {
    uint32_t mark;    /* or 0 */
    uint64_t time_ms; /* with a mark */
    struct cursor rest;
    uint8_t bytes[];
};

struct recording_reader {
    struct input *input;
    struct names *names;
    struct decoder *decoder;
    ZSTD_DCtx *decompressor;
    GString *plain;
    GQueue ahead; /* struct sample; at least one is read ahead, so that the last is known as such */
    size_t ahead_bytes;
    enum chunk ending; /* CHUNK_WHOLE until the end has been met */
    bool invalid;
    unsigned samples;
    uint64_t given_ms; /* the time and the size of the latest one that was not passed over */
    unsigned given_threads;
};

static bool read_version(struct input *input, GError **error)
{
    size_t magic = strlen(RECORDING_MAGIC);
    size_t length = 0;
    const char *bytes = (const char *)input_peek(input, magic + VERSION_LINE_BYTES, &length);
    const char *end = memchr(bytes + magic, '\n', MIN(length - magic, VERSION_LINE_BYTES));
    g_autofree char *line = text_sanitise(bytes + magic, end ? (size_t)(end - bytes) - magic : 0);
    char *writer = nullptr;
    guint64 version = g_ascii_strtoull(line, &writer, 10);
    if (!end || version == 0)
        return fail(error, ERROR_INPUT, "%s is a recording whose header is cut off or damaged",
                    input_name(input));
    if (version > RECORDING_VERSION)
        return fail(error, ERROR_UNSUPPORTED,
                    "%s is a recording of format version %" G_GUINT64_FORMAT ", from poolscope%s; "
                    "this is poolscope " POOLSCOPE_VERSION ", which reads up to version %d",
                    input_name(input), version, writer, RECORDING_VERSION);
    input_skip(input, (size_t)(end + 1 - bytes));
    return true;
}

static bool decompress(struct recording_reader *reader, const uint8_t *body, size_t length)
{
    GString *sample = reader->plain;
    ZSTD_inBuffer from = {body, length, 0};
    ZSTD_outBuffer to = {};
    while (from.pos < from.size || to.pos == to.size) {
        g_string_set_size(sample, to.pos + ZSTD_DStreamOutSize());
        to.dst = sample->str;
        to.size = sample->len;
        if (ZSTD_isError(ZSTD_decompressStream(reader->decompressor, &to, &from)) ||
            to.pos > MAX_SAMPLE_BYTES)
            return false;
    }
    g_string_truncate(sample, to.pos);
    return true;
}

static enum chunk read_chunk(struct recording_reader *reader)
{
    struct cursor head = {};
    head.bytes = input_peek(reader->input, CHUNK_HEAD_BYTES, &head.length);
    if (head.length == 0 && input_check(reader->input, nullptr))
        return CHUNK_NONE;
    size_t length = cursor_uint(&head, sizeof(uint32_t));
    uint64_t complement = cursor_uint(&head, sizeof(uint32_t));
    uint64_t sum = cursor_uint(&head, sizeof(uint32_t));
    if (head.overrun)
        return CHUNK_CUT_OFF;
    if ((length ^ complement) != UINT32_MAX || length > MAX_SAMPLE_BYTES)
        return CHUNK_DAMAGED;
    input_skip(reader->input, CHUNK_HEAD_BYTES);
    size_t available = 0;
    const uint8_t *body = input_peek(reader->input, length, &available);
    if (available < length)
        return CHUNK_CUT_OFF;
    if (crc32(0, body, (uInt)length) != sum || !decompress(reader, body, length))
        return CHUNK_DAMAGED;
    input_skip(reader->input, length);
    return CHUNK_WHOLE;
}

static bool read_ahead(struct recording_reader *reader)
{
    if (reader->ending == CHUNK_WHOLE)
        reader->ending = read_chunk(reader);
    if (reader->ending != CHUNK_WHOLE)
        return false;
    size_t length = reader->plain->len;
    struct sample *sample = g_malloc0(sizeof *sample + length);
    sample->rest = (struct cursor){.bytes = memcpy(sample->bytes, reader->plain->str, length),
                                   .length = length};
    if (length > 0 && sample->bytes[0] == SAMPLE_MARK) {
        sample->rest.position++;
        sample->mark = (uint32_t)wire_get(&sample->rest);
        sample->time_ms = wire_get(&sample->rest);
    }
    g_queue_push_tail(&reader->ahead, sample);
    reader->ahead_bytes += sizeof *sample + length;
    return true;
}

struct recording_reader *recording_reader_new(struct input *input, struct names *names,
                                              GError **error)
{
    struct recording_reader *reader = g_new0(struct recording_reader, 1);
    reader->input = input;
    reader->names = names;
    reader->decoder = decoder_new(names);
    reader->decompressor = ZSTD_createDCtx();
    ZSTD_DCtx_setParameter(reader->decompressor, ZSTD_d_windowLogMax, ZSTD_WINDOW_LOG);
    reader->plain = g_string_new(nullptr);
    if (read_version(input, error)) {
        if (read_ahead(reader))
            return reader;
        fail(error, ERROR_INPUT, "%s is a recording that %s", input_name(input),
             reader->ending == CHUNK_DAMAGED ? "is damaged in its first sample"
                                             : "ends before its first sample is complete");
    }
    recording_reader_free(reader);
    return nullptr;
}

void recording_reader_free(struct recording_reader *reader)
{
    if (!reader)
        return;
    g_string_free(reader->plain, TRUE);
    g_queue_clear_full(&reader->ahead, g_free);
    ZSTD_freeDCtx(reader->decompressor);
    decoder_free(reader->decoder);
    input_free(reader->input);
    g_free(reader);
}

static void explain_end(struct recording_reader *reader, struct snapshot *last)
{
    if (reader->ending == CHUNK_CUT_OFF) {
        char *note =
            g_strdup_printf("the recording is cut off in sample %u, as by a kill or a full "
                            "disk; those before it are whole",
                            reader->samples + 1);
        g_ptr_array_add(last->notes, (gpointer)names_take(reader->names, note));
    } else if (reader->ending == CHUNK_DAMAGED) {
        last->incomplete =
            names_take(reader->names, g_strdup_printf("the recording is damaged after sample %u, "
                                                      "and the rest cannot be read",
                                                      reader->samples));
    }
}

static void apply_next(struct recording_reader *reader)
{
    g_autofree struct sample *sample = g_queue_pop_head(&reader->ahead);
    reader->ahead_bytes -= sizeof *sample + sample->rest.length;
    reader->samples++;
    reader->invalid = !decoder_define(reader->decoder, &sample->rest) ||
                      !decoder_apply(reader->decoder, &sample->rest);
}

bool recording_reader_next(struct recording_reader *reader, struct snapshot **snapshot,
                           GError **error)
{
    *snapshot = nullptr;
    const struct sample *sample = g_queue_peek_head(&reader->ahead);
    if (!reader->invalid) {
        if (!sample)
            return true;
        reader->given_ms = sample->time_ms;
        apply_next(reader);
    }
    *snapshot = reader->invalid ? nullptr : decoder_snapshot(reader->decoder);
    reader->invalid = !*snapshot;
    if (!*snapshot)
        return fail(error, ERROR_INPUT, "sample %u of %s is not valid, or is past a limit",
                    reader->samples, input_name(reader->input));
    reader->given_threads = (*snapshot)->threads->len;
    if (reader->ahead.length == 0 && !read_ahead(reader))
        explain_end(reader, *snapshot);
    return true;
}

static bool has_mark(const GList *link, uint32_t mark)
{
    return link && (mark == 0 || ((const struct sample *)link->data)->mark == mark);
}

static bool is_unchanged(struct recording_reader *reader, uint32_t mark)
{
    return has_mark(reader->ahead.head, mark) && (reader->ahead.length > 1 || read_ahead(reader));
}

/** Reads no further than the first other mark, so all but the last that are ahead have this one. */
static bool stays_calm(struct recording_reader *reader, uint32_t mark, int64_t lead_ns)
{
    const struct sample *next = reader->ahead.head->data;
    while (has_mark(reader->ahead.tail, mark)) {
        const struct sample *furthest = reader->ahead.tail->data;
        if (furthest->time_ms - next->time_ms >= (uint64_t)(lead_ns / NS_PER_MS))
            return true;
        if (reader->ahead_bytes > MAX_READ_AHEAD_BYTES || !read_ahead(reader))
            break;
    }
    return false;
}

struct skim recording_reader_skim(struct recording_reader *reader, uint32_t mark, int64_t lead_ns)
{
    unsigned most = lead_ns == UNKNOWN ? 0 : reader->given_threads / THREADS_PER_SKIMMED_SAMPLE;
    unsigned count = 0;
    for (; count < most && !reader->invalid && is_unchanged(reader, mark) &&
           has_mark(reader->ahead.head->next, mark);
         count++) {
        const struct sample *next = reader->ahead.head->data;
        if (!stays_calm(reader, mark, lead_ns) &&
            next->time_ms - reader->given_ms >= FINEST_STEP_MS)
            break;
        apply_next(reader);
    }
    return (struct skim){count, is_unchanged(reader, mark)};
}

double recording_reader_share_read(const struct recording_reader *reader)
{
    return input_share_read(reader->input);
}

#include "formats/recording/reader.h"

#include <zlib.h>
#include <zstd.h>

#include "base/limits.h"
#include "base/text.h"
#include "formats/recording/decoder.h"
#include "formats/recording/framing.h"

enum chunk {
    CHUNK_WHOLE,
    CHUNK_NONE,
    CHUNK_CUT_OFF,
    CHUNK_DAMAGED,
};

struct recording_reader {
    struct input *input;
    struct names *names;
    struct decoder *decoder;
    ZSTD_DCtx *decompressor;
    GString *sample; /* the next one's bytes: read ahead, so that the last is known as such */
    enum chunk next;
    unsigned samples;
};

static bool read_version(struct input *input, GError **error)
{
    size_t magic = strlen(RECORDING_MAGIC);
    size_t length = 0;
    const char *bytes = (const char *)input_peek(input, magic + VERSION_LINE_BYTES, &length);
    const char *end = memchr(bytes + magic, '\n', MIN(length - magic, VERSION_LINE_BYTES));
    g_autofree char *line = text_sanitise(bytes + magic, end ? (size_t)(end - bytes) - magic : 0);
    char *writer = NULL;
    guint64 version = g_ascii_strtoull(line, &writer, 10);
    if (version == 0)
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
    GString *sample = reader->sample;
    ZSTD_inBuffer from = {body, length, 0};
    ZSTD_outBuffer to = {0};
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
    struct cursor head = {0};
    head.bytes = input_peek(reader->input, CHUNK_HEAD_BYTES, &head.length);
    if (head.length == 0 && input_check(reader->input, NULL))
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

struct recording_reader *recording_reader_new(struct input *input, struct names *names,
                                              GError **error)
{
    struct recording_reader *reader = g_new0(struct recording_reader, 1);
    reader->input = input;
    reader->names = names;
    reader->decoder = decoder_new(names);
    reader->decompressor = ZSTD_createDCtx();
    ZSTD_DCtx_setParameter(reader->decompressor, ZSTD_d_windowLogMax, ZSTD_WINDOW_LOG);
    reader->sample = g_string_new(NULL);
    if (read_version(input, error)) {
        reader->next = read_chunk(reader);
        if (reader->next == CHUNK_WHOLE)
            return reader;
        fail(error, ERROR_INPUT, "%s is a recording that %s", input_name(input),
             reader->next == CHUNK_DAMAGED ? "is damaged in its first sample"
                                           : "ends before its first sample is complete");
    }
    recording_reader_free(reader);
    return NULL;
}

void recording_reader_free(struct recording_reader *reader)
{
    if (!reader)
        return;
    g_string_free(reader->sample, TRUE);
    ZSTD_freeDCtx(reader->decompressor);
    decoder_free(reader->decoder);
    input_free(reader->input);
    g_free(reader);
}

static void explain_end(struct recording_reader *reader, struct snapshot *last)
{
    if (reader->next == CHUNK_CUT_OFF) {
        char *note =
            g_strdup_printf("the recording is cut off in sample %u, as by a kill or a full "
                            "disk; those before it are whole",
                            reader->samples + 1);
        g_ptr_array_add(last->notes, (gpointer)names_take(reader->names, note));
    } else if (reader->next == CHUNK_DAMAGED) {
        last->incomplete =
            names_take(reader->names, g_strdup_printf("the recording is damaged after sample %u, "
                                                      "and the rest cannot be read",
                                                      reader->samples));
    }
}

bool recording_reader_next(struct recording_reader *reader, struct snapshot **snapshot,
                           GError **error)
{
    *snapshot = NULL;
    if (reader->next != CHUNK_WHOLE)
        return true;
    reader->samples++;
    struct cursor in = {.bytes = (const uint8_t *)reader->sample->str,
                        .length = reader->sample->len};
    if (decoder_define(reader->decoder, &in))
        *snapshot = decoder_apply(reader->decoder, &in);
    if (!*snapshot) {
        reader->next = CHUNK_NONE;
        return fail(error, ERROR_INPUT, "sample %u of %s is not valid, or is past a limit",
                    reader->samples, input_name(reader->input));
    }
    reader->next = read_chunk(reader);
    explain_end(reader, *snapshot);
    return true;
}

double recording_reader_share_read(const struct recording_reader *reader)
{
    return input_share_read(reader->input);
}

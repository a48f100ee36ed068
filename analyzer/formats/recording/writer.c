#include "formats/recording/writer.h"

#include <string.h>
#include <zlib.h>
#include <zstd.h>

#include "base/clock.h"
#include "formats/recording/encoder.h"
#include "formats/recording/framing.h"
#include "formats/recording/wire.h"

struct recording_writer {
    struct encoder *encoder;
    ZSTD_CCtx *compressor;
    GString *out;
};

struct recording_writer *recording_writer_new(void)
{
    struct recording_writer *writer = g_new(struct recording_writer, 1);
    *writer = (struct recording_writer){encoder_new(), ZSTD_createCCtx(), g_string_new(nullptr)};
    ZSTD_CCtx_setParameter(writer->compressor, ZSTD_c_windowLog, ZSTD_WINDOW_LOG);
    return writer;
}

void recording_writer_free(struct recording_writer *writer)
{
    if (!writer)
        return;
    encoder_free(writer->encoder);
    ZSTD_freeCCtx(writer->compressor);
    g_string_free(writer->out, TRUE);
    g_free(writer);
}

/** One stream runs through all chunks, so that a sample can quote those before it. */
static void append_compressed(struct recording_writer *writer, const GString *sample)
{
    GString *out = writer->out;
    ZSTD_inBuffer from = {sample->str, sample->len, 0};
    ZSTD_outBuffer to = {.pos = out->len};
    size_t left = 0;
    do {
        g_string_set_size(out, to.pos + ZSTD_CStreamOutSize());
        to.dst = out->str;
        to.size = out->len;
        left = ZSTD_compressStream2(writer->compressor, &to, &from, ZSTD_e_flush);
        g_assert(!ZSTD_isError(left));
    } while (left > 0);
    g_string_truncate(out, to.pos);
}

const GString *recording_writer_add(struct recording_writer *writer,
                                    const struct snapshot *snapshot, uint32_t mark)
{
    g_autoptr(GString) sample = g_string_new(nullptr);
    g_autoptr(GString) changes = g_string_new(nullptr);
    if (mark && snapshot->time_ns != UNKNOWN) {
        wire_put(sample, SAMPLE_MARK);
        wire_put(sample, mark);
        wire_put(sample, (uint64_t)(snapshot->time_ns / NS_PER_MS));
    }
    encoder_add(writer->encoder, snapshot, sample, changes);
    g_string_append_len(sample, changes->str, (gssize)changes->len);
    return recording_writer_frame(writer, sample);
}

const GString *recording_writer_frame(struct recording_writer *writer, const GString *sample)
{
    GString *out = writer->out;
    if (out->len == 0)
        g_string_printf(out, RECORDING_MAGIC "%d " POOLSCOPE_VERSION "\n", RECORDING_VERSION);
    else
        g_string_truncate(out, 0);
    size_t body = out->len + CHUNK_HEAD_BYTES;
    g_string_set_size(out, body);
    append_compressed(writer, sample);
    uint32_t length = (uint32_t)(out->len - body);
    uint32_t head[] = {length, ~length, (uint32_t)crc32(0, (const Bytef *)out->str + body, length)};
    memcpy(out->str + body - sizeof head, head, sizeof head);
    return out;
}

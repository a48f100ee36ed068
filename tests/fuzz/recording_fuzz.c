/* Recordings. Random changes would fail their checksums, so most are made inside a sample. */
#include <string.h>
#include <zstd.h>

#include "base/cursor.h"
#include "formats/recording/framing.h"
#include "formats/recording/writer.h"
#include "fuzz/exercise.h"

enum {
    SAMPLE_ROOM = 1 << 17,
    RAW_ONE_IN = 16,
};

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t length, size_t room) __attribute__((weak));
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t room, unsigned seed);

static void string_free(void *string)
{
    g_string_free(string, TRUE);
}

static GPtrArray *unpack(const uint8_t *bytes, size_t length)
{
    GPtrArray *samples = g_ptr_array_new_with_free_func(string_free);
    size_t magic = MIN(length, strlen(RECORDING_MAGIC));
    const uint8_t *header_end = memchr(bytes + magic, '\n', length - magic);
    struct cursor file = {bytes, length, header_end ? (size_t)(header_end - bytes) + 1 : length,
                          false};
    ZSTD_DCtx *decompressor = ZSTD_createDCtx();
    for (;;) {
        size_t body = cursor_uint_at(&file, file.position, sizeof(uint32_t));
        file.position += CHUNK_HEAD_BYTES + body;
        if (file.position > length)
            break;
        GString *sample = g_string_set_size(g_string_new(nullptr), SAMPLE_ROOM);
        ZSTD_outBuffer to = {sample->str, SAMPLE_ROOM, 0};
        ZSTD_decompressStream(decompressor, &to,
                              &(ZSTD_inBuffer){bytes + file.position - body, body, 0});
        g_ptr_array_add(samples, g_string_truncate(sample, to.pos));
    }
    ZSTD_freeDCtx(decompressor);
    return samples;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t room, unsigned seed)
{
    g_autoptr(GPtrArray) samples = unpack(bytes, length);
    if (samples->len == 0 || seed % RAW_ONE_IN == 0)
        return LLVMFuzzerMutate(bytes, length, room);
    GString *chosen = samples->pdata[seed / RAW_ONE_IN % samples->len];
    chosen->len = LLVMFuzzerMutate((uint8_t *)chosen->str, chosen->len, SAMPLE_ROOM);

    struct recording_writer *writer = recording_writer_new();
    length = 0;
    FOR_EACH (const GString, sample, samples) {
        const GString *chunk = recording_writer_frame(writer, sample);
        size_t taken = MIN(chunk->len, room - length);
        memcpy(bytes + length, chunk->str, taken);
        length += taken;
    }
    recording_writer_free(writer);
    return length;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    struct session_setup setup = fuzz_setup();
    if (length >= strlen(RECORDING_MAGIC) &&
        memcmp(bytes, RECORDING_MAGIC, strlen(RECORDING_MAGIC)) == 0)
        fuzz_exercise(fuzz_file(bytes, length), &setup);
    return 0;
}

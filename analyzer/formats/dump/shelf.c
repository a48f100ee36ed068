#include "formats/dump/shelf.h"

#include <zstd.h>

#include "formats/recording/decoder.h"
#include "formats/recording/encoder.h"

struct shelf {
    struct encoder *encoder;
    struct decoder *decoder;
    GPtrArray *packed;       /* GBytes */
    struct snapshot *latest; /* not yet packed, as most files hold only one dump */
    bool full;
};

struct shelf *shelf_new(struct names *names)
{
    struct shelf *shelf = g_new0(struct shelf, 1);
    shelf->encoder = encoder_new();
    shelf->decoder = decoder_new(names);
    shelf->packed = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    return shelf;
}

void shelf_free(struct shelf *shelf)
{
    if (!shelf)
        return;
    snapshot_free(shelf->latest);
    g_ptr_array_unref(shelf->packed);
    decoder_free(shelf->decoder);
    encoder_free(shelf->encoder);
    g_free(shelf);
}

static GBytes *pack(struct shelf *shelf, const struct snapshot *snapshot)
{
    g_autoptr(GString) definitions = g_string_new(nullptr);
    g_autoptr(GString) changes = g_string_new(nullptr);
    encoder_add(shelf->encoder, snapshot, definitions, changes);
    encoder_restart(shelf->encoder);
    struct cursor in = {.bytes = (const uint8_t *)definitions->str, .length = definitions->len};
    shelf->full = shelf->full || !decoder_define(shelf->decoder, &in);

    size_t room = ZSTD_compressBound(changes->len);
    g_autofree void *compressed = g_malloc(room);
    size_t length = ZSTD_compress(compressed, room, changes->str, changes->len, 1);
    g_assert(!ZSTD_isError(length));
    return g_bytes_new(compressed, length);
}

unsigned shelf_put(struct shelf *shelf, struct snapshot *snapshot)
{
    g_autoptr(Snapshot) earlier = shelf->latest;
    if (earlier)
        g_ptr_array_add(shelf->packed, pack(shelf, earlier));
    shelf->latest = snapshot;
    return shelf->packed->len;
}

struct snapshot *shelf_take(struct shelf *shelf, unsigned place)
{
    if (place == shelf->packed->len)
        return g_steal_pointer(&shelf->latest);
    if (shelf->full)
        return nullptr;
    size_t length = 0;
    const void *compressed = g_bytes_get_data(shelf->packed->pdata[place], &length);
    size_t room = ZSTD_getFrameContentSize(compressed, length);
    g_autofree uint8_t *changes = g_malloc(room);
    ZSTD_decompress(changes, room, compressed, length);
    decoder_restart(shelf->decoder);
    struct cursor in = {.bytes = changes, .length = room};
    return decoder_apply(shelf->decoder, &in) ? decoder_snapshot(shelf->decoder) : nullptr;
}

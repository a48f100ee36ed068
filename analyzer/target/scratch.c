/* Scratch space for a core that cannot be read in place. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "target/core_state.h"

enum {
    CHUNK_BYTES = 1 << 20,
};

static int open_unnamed(const char *folder)
{
    int fd = open(folder, O_TMPFILE | O_EXCL | O_RDWR | O_CLOEXEC, 0600);
    if (fd >= 0 || errno != EOPNOTSUPP)
        return fd;
    // NFS and older overlay mounts have no files without a name. Nothing is written while it has
    // one.
    g_autofree char *path = g_build_filename(folder, "poolscope-XXXXXX", nullptr);
    fd = mkostemp(path, O_CLOEXEC);
    if (fd >= 0)
        unlink(path);
    return fd;
}

static bool is_zero(const uint8_t *bytes, size_t length)
{
    return bytes[0] == 0 && memcmp(bytes, bytes + 1, length - 1) == 0;
}

static bool write_all(int fd, const uint8_t *bytes, size_t length, size_t offset)
{
    for (size_t done = 0; done < length;) {
        ssize_t written = pwrite(fd, bytes + done, length - done, (off_t)(offset + done));
        if (written < 0)
            return false;
        done += (size_t)written;
    }
    return true;
}

/* Leaves a hole for each page of zeros. */
static bool write_sparsely(int fd, const uint8_t *bytes, size_t length, size_t offset)
{
    size_t run = 0;
    for (size_t at = 0; at < length; at += PAGE_BYTES) {
        size_t page = MIN(PAGE_BYTES, length - at);
        if (!is_zero(bytes + at, page))
            continue;
        if (!write_all(fd, bytes + run, at - run, offset + run))
            return false;
        run = at + page;
    }
    return write_all(fd, bytes + run, length - run, offset + run);
}

static bool copy(struct input *input, int fd, void (*progress)(const char *what, double share))
{
    g_autofree uint8_t *chunk = g_malloc(CHUNK_BYTES);
    size_t offset = 0;
    for (size_t length; (length = input_read(input, chunk, CHUNK_BYTES)) > 0; offset += length) {
        if (!write_sparsely(fd, chunk, length, offset))
            return false;
        if (progress)
            progress("unpacking the core", input_share_read(input));
    }
    return ftruncate(fd, (off_t)offset) == 0;
}

int scratch_copy(struct input *input, void (*progress)(const char *what, double share),
                 GError **error)
{
    // /tmp is often in memory, and a core can be as large as the memory.
    const char *folder = g_getenv("TMPDIR");
    if (!folder || !*folder)
        folder = access("/var/tmp", W_OK) == 0 ? "/var/tmp" : "/tmp";
    int fd = open_unnamed(folder);
    if (fd >= 0 && copy(input, fd, progress))
        return fd;
    fail(error, ERROR_OUTPUT, "cannot unpack %s in %s: %s. Set TMPDIR to a folder with room for it",
         input_name(input), folder, strerror(errno));
    if (fd >= 0)
        close(fd);
    return -1;
}

#include "base/input.h"

#include <archive.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"

enum {
    BLOCK_BYTES = 128 << 10
};

struct input {
    char *name;
    int fd;
    off_t file_bytes; /* 0 unless it is a regular file that is read from its start */
    struct archive *archive;
    GString *buffer;
    size_t consumed; /* of the buffer */
    bool ended;
    GError *failure;
};

static void note_failure(struct input *input)
{
    const char *reason = archive_error_string(input->archive);
    fail(&input->failure, ERROR_INPUT, "%s is cut off or damaged (%s)", input->name,
         reason ? reason : "it does not decompress");
    input->ended = true;
}

static bool open_file(struct input *input, const char *path, GError **error)
{
    input->fd = strcmp(path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                       : open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    struct stat status;
    if (input->fd < 0 || fstat(input->fd, &status) != 0)
        return fail(error, errno == EACCES ? ERROR_ACCESS : ERROR_INPUT, "cannot open %s: %s",
                    input->name, strerror(errno));
    if (S_ISDIR(status.st_mode))
        return fail(error, ERROR_INPUT, "%s is a directory; name the files in it", input->name);
    if (S_ISREG(status.st_mode) && lseek(input->fd, 0, SEEK_CUR) == 0)
        input->file_bytes = status.st_size;
    return true;
}

static void open_archive(struct input *input)
{
    // Named one by one, because archive_read_support_filter_all() may run programs.
    input->archive = archive_read_new();
    archive_read_support_filter_gzip(input->archive);
    archive_read_support_filter_xz(input->archive);
    archive_read_support_filter_zstd(input->archive);
    archive_read_support_filter_lz4(input->archive);
    archive_read_support_format_raw(input->archive);
    archive_read_support_format_empty(input->archive);

    struct archive_entry *entry = nullptr;
    int status = archive_read_open_fd(input->archive, input->fd, BLOCK_BYTES);
    if (status == ARCHIVE_OK)
        status = archive_read_next_header(input->archive, &entry);
    if (status == ARCHIVE_EOF)
        input->ended = true;
    else if (status != ARCHIVE_OK)
        note_failure(input);
}

struct input *input_open(const char *path, GError **error)
{
    g_autoptr(Input) input = g_new0(struct input, 1);
    input->name =
        strcmp(path, "-") == 0 ? g_strdup("standard input") : text_sanitise(path, strlen(path));
    input->buffer = g_string_new(nullptr);
    if (!open_file(input, path, error))
        return nullptr;
    open_archive(input);
    return input_check(input, error) ? g_steal_pointer(&input) : nullptr;
}

void input_free(struct input *input)
{
    if (!input)
        return;
    archive_read_free(input->archive);
    if (input->fd >= 0)
        close(input->fd);
    g_string_free(input->buffer, TRUE);
    g_clear_error(&input->failure);
    g_free(input->name);
    g_free(input);
}

const char *input_name(const struct input *input)
{
    return input->name;
}

static void append_block(struct input *input)
{
    const void *block = nullptr;
    size_t length = 0;
    la_int64_t offset = 0;
    int status = archive_read_data_block(input->archive, &block, &length, &offset);
    if (status == ARCHIVE_EOF) {
        input->ended = true;
    } else if (status != ARCHIVE_OK) {
        note_failure(input);
    } else {
        g_string_erase(input->buffer, 0, (gssize)input->consumed);
        input->consumed = 0;
        g_string_append_len(input->buffer, block, (gssize)length);
    }
}

const uint8_t *input_peek(struct input *input, size_t wanted, size_t *length)
{
    while (input->buffer->len - input->consumed < wanted && !input->ended)
        append_block(input);
    *length = input->buffer->len - input->consumed;
    return (const uint8_t *)input->buffer->str + input->consumed;
}

void input_skip(struct input *input, size_t length)
{
    g_assert(length <= input->buffer->len - input->consumed);
    input->consumed += length;
}

size_t input_read(struct input *input, void *buffer, size_t length)
{
    size_t done = 0;
    while (done < length) {
        size_t available = 0;
        const uint8_t *bytes = input_peek(input, 1, &available);
        if (available == 0)
            break;
        size_t taken = MIN(available, length - done);
        memcpy((uint8_t *)buffer + done, bytes, taken);
        input_skip(input, taken);
        done += taken;
    }
    return done;
}

bool input_check(const struct input *input, GError **error)
{
    if (input->failure)
        g_propagate_error(error, g_error_copy(input->failure));
    return !input->failure;
}

uint64_t input_unpacked(const struct input *input, uint64_t *expansion)
{
    la_int64_t unpacked = MAX(archive_filter_bytes(input->archive, 0), 0);
    *expansion = (uint64_t)(unpacked / MAX(archive_filter_bytes(input->archive, -1), 1));
    return (uint64_t)unpacked;
}

void input_refuse(struct input *input, const char *why)
{
    if (!input->failure)
        fail(&input->failure, ERROR_INPUT, "%s %s", input->name, why);
    input->ended = true;
    input->consumed = input->buffer->len;
}

int input_seekable_fd(const struct input *input)
{
    bool plain = archive_filter_code(input->archive, 0) == ARCHIVE_FILTER_NONE;
    return plain && input->file_bytes > 0 ? input->fd : -1;
}

double input_share_read(const struct input *input)
{
    if (input->file_bytes == 0)
        return -1;
    return MIN(1, (double)archive_filter_bytes(input->archive, -1) / (double)input->file_bytes);
}

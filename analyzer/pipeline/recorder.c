#include "pipeline/recorder.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "formats/recording/writer.h"

struct recorder {
    char *path; /* nullptr for standard output */
    char *name;
    int fd;
    struct recording_writer *writer;
    uint64_t bytes; /* of whole samples */
    int failure;    /* an errno, or 0 */
};

struct recorder *recorder_open(const char *path, GError **error)
{
    bool streams = strcmp(path, "-") == 0;
    g_autofree char *name =
        streams ? g_strdup("standard output") : text_sanitise(path, strlen(path));
    // O_EXCL also refuses a link that someone has planted there.
    int fd = streams ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
                     : open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (fd < 0) {
        if (errno == EEXIST)
            fail(error, ERROR_OUTPUT, "%s already exists; remove it or choose another name", name);
        else
            fail(error, ERROR_OUTPUT, "cannot create %s: %s", name, strerror(errno));
        return nullptr;
    }
    struct recorder *recorder = g_new0(struct recorder, 1);
    recorder->path = streams ? nullptr : g_strdup(path);
    recorder->name = g_steal_pointer(&name);
    recorder->fd = fd;
    recorder->writer = recording_writer_new();
    return recorder;
}

void recorder_free(struct recorder *recorder)
{
    if (!recorder)
        return;
    if (recorder->path && recorder->bytes == 0)
        unlink(recorder->path);
    close(recorder->fd);
    recording_writer_free(recorder->writer);
    g_free(recorder->name);
    g_free(recorder->path);
    g_free(recorder);
}

static bool check(const struct recorder *recorder, GError **error)
{
    return !recorder->failure ||
           fail(error, ERROR_OUTPUT, "cannot write to %s: %s%s", recorder->name,
                strerror(recorder->failure),
                recorder->path && recorder->bytes ? "; the samples so far can be read" : "");
}

static bool append(struct recorder *recorder, const GString *bytes, GError **error)
{
    for (size_t done = 0; done < bytes->len && !recorder->failure;) {
        ssize_t written = write(recorder->fd, bytes->str + done, bytes->len - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno != EINTR)
            recorder->failure = errno;
    }
    if (!recorder->failure)
        recorder->bytes += bytes->len;
    return check(recorder, error);
}

bool recorder_add(struct recorder *recorder, const struct snapshot *snapshot, GError **error)
{
    return append(recorder, recording_writer_add(recorder->writer, snapshot, 0), error);
}

bool recorder_add_judged(struct recorder *recorder, const struct diagnosis *diagnosis,
                         GError **error)
{
    return append(recorder,
                  recording_writer_add(recorder->writer, diagnosis->snapshot, diagnosis->mark),
                  error);
}

bool recorder_finish(struct recorder *recorder, GError **error)
{
    if (recorder->path && !recorder->failure && fsync(recorder->fd) != 0)
        recorder->failure = errno;
    return check(recorder, error);
}

uint64_t recorder_bytes(const struct recorder *recorder)
{
    return recorder->bytes;
}

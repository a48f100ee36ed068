#include "cli/output.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"

static void progress_clear(void)
{
    if (isatty(STDERR_FILENO))
        fputs("\033[K", stderr);
}

static bool is_standard(const char *path)
{
    return !path || strcmp(path, "-") == 0;
}

/* No other link is ever followed: someone else may have planted it. */
static bool names_a_descriptor(const char *path)
{
    return g_str_has_prefix(path, "/dev/std") || g_str_has_prefix(path, "/dev/fd/") ||
           g_str_has_prefix(path, "/proc/self/fd/");
}

static bool is_written_in_place(const char *path)
{
    struct stat info;
    if (lstat(path, &info) != 0 || S_ISREG(info.st_mode))
        return false;
    return !S_ISLNK(info.st_mode) || names_a_descriptor(path);
}

static int open_in_place(const char *path, int flags)
{
    flags |= O_WRONLY | O_APPEND | O_CLOEXEC | (names_a_descriptor(path) ? 0 : O_NOFOLLOW);
    return open(path, flags, 0666);
}

static bool fail_to_write(const char *path, int cause, GError **error)
{
    return fail(error, ERROR_OUTPUT, "cannot write to %s: %s", path ?: "standard output",
                strerror(cause));
}

bool output_check(const char *path, GError **error)
{
    if (is_standard(path))
        return true;
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return fail_to_write(path, EISDIR, error);
    g_autofree char *directory = g_path_get_dirname(path);
    if ((access(path, W_OK) != 0 && errno != ENOENT) ||
        (!is_written_in_place(path) && access(directory, W_OK) != 0))
        return fail_to_write(path, errno, error);
    return true;
}

bool output_would_replace(const char *path)
{
    struct stat info;
    return !is_standard(path) && lstat(path, &info) == 0 && S_ISREG(info.st_mode) &&
           info.st_size > 0;
}

bool output_spares(const char *path, char *const *sources, GError **error)
{
    struct stat out;
    struct stat in;
    if (!output_would_replace(path) || stat(path, &out) != 0)
        return true;
    for (; *sources; sources++)
        if ((is_standard(*sources) ? fstat(STDIN_FILENO, &in) : stat(*sources, &in)) == 0 &&
            in.st_dev == out.st_dev && in.st_ino == out.st_ino)
            return fail(error, ERROR_USAGE, "-o would overwrite the source %s; name another file",
                        path);
    return true;
}

static int open_draft(struct output *output)
{
    struct stat old;
    output->draft = g_strconcat(output->path, ".XXXXXX", nullptr);
    int fd = g_mkstemp_full(output->draft, O_WRONLY | O_CLOEXEC, 0666);
    if (fd >= 0 && lstat(output->path, &old) == 0 && S_ISREG(old.st_mode))
        fchmod(fd, old.st_mode & 0666);
    return fd;
}

bool output_open(struct output *output, const char *path, GError **error)
{
    *output = (struct output){.file = stdout, .path = is_standard(path) ? nullptr : path};
    progress_clear();
    if (!output->path)
        return true;
    if (!output_check(path, error))
        return false;
    int fd = is_written_in_place(path) ? open_in_place(path, 0) : open_draft(output);
    output->file = fd < 0 ? nullptr : fdopen(fd, "w");
    if (output->file)
        return true;
    fail_to_write(path, errno, error);
    g_clear_pointer(&output->draft, g_free);
    return false;
}

bool output_open_log(struct output *output, const char *path, GError **error)
{
    if (is_standard(path))
        return output_open(output, nullptr, error);
    int fd = open_in_place(path, O_CREAT);
    *output = (struct output){.file = fd < 0 ? nullptr : fdopen(fd, "a"), .path = path};
    return output->file || fail_to_write(path, errno, error);
}

bool output_close(struct output *output, GError **error)
{
    g_autofree char *draft = g_steal_pointer(&output->draft);
    int cause = fflush(output->file) != 0 || ferror(output->file) ? errno ?: EIO : 0;
    if (output->path && fclose(output->file) != 0)
        cause = cause ?: errno;
    if (draft && !cause && rename(draft, output->path) != 0)
        cause = errno;
    if (draft && cause)
        unlink(draft);
    return !cause || cause == EPIPE || fail_to_write(output->path, cause, error);
}

bool output_has_colour(const struct output *output)
{
    const char *refusal = g_getenv("NO_COLOR");
    return isatty(fileno(output->file)) && !(refusal && *refusal) &&
           g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

void progress_show(const char *what, double share)
{
    struct winsize size = {};
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0)
        return;
    g_autoptr(GString) text = g_string_new(nullptr);
    g_autoptr(GString) line = g_string_new("\r");
    if (share >= 0)
        g_string_printf(text, "%3.0f%% ", 100 * MIN(share, 1));
    g_string_append(text, what);
    text_append_column(line, text->str, (size.ws_col ?: 80) - 1);
    fputs(g_string_append_c(line, '\r')->str, stderr);
}

void output_complain(const char *message)
{
    g_autofree char *safe = text_sanitise(message, strlen(message));
    progress_clear();
    fprintf(stderr, "poolscope: %s\n", safe);
}

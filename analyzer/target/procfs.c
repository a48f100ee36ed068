#include "target/procfs.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/each.h"

bool procfs_read_fd(int fd, struct proc_text *out)
{
    ssize_t length = fd < 0 ? -1 : pread(fd, out->text, sizeof out->text - 1, 0);
    out->text[MAX(length, 0)] = '\0';
    return length >= 0;
}

bool procfs_read(int directory, struct proc_text *out, const char *format, ...)
{
    char path[PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(path, sizeof path, format, arguments);
    va_end(arguments);

    out->text[0] = '\0';
    int fd = openat(directory, path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool done = procfs_read_fd(fd, out);
    int cause = errno;
    close(fd);
    errno = cause;
    return done;
}

FILE *procfs_open(int directory, const char *path)
{
    int fd = openat(directory, path, O_RDONLY | O_CLOEXEC);
    return fd < 0 ? nullptr : fdopen(fd, "r");
}

DIR *procfs_open_directory(int directory, const char *path)
{
    int fd = openat(directory, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return fd < 0 ? nullptr : fdopendir(fd);
}

GArray *procfs_list_numbers(int directory, const char *path)
{
    GArray *numbers = ARRAY_OF(int);
    g_autoptr(DIR) listing = procfs_open_directory(directory, path);
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        int number = (int)strtol(entry->d_name, nullptr, 10);
        if (g_ascii_isdigit(entry->d_name[0]))
            g_array_append_val(numbers, number);
    }
    return numbers;
}

const char *procfs_value(const struct proc_text *file, const char *key)
{
    for (const char *at = file->text; (at = strstr(at, key)); at++) {
        if (at == file->text || at[-1] == '\n') {
            at += strlen(key);
            return at + strspn(at, " \t");
        }
    }
    return "";
}

int64_t procfs_number(const struct proc_text *file, const char *key, unsigned base)
{
    return g_ascii_strtoll(procfs_value(file, key), nullptr, base);
}

int procfs_innermost_id(const struct proc_text *status, unsigned *namespaces)
{
    int id = 0;
    char *end = nullptr;
    *namespaces = 0;
    for (const char *at = procfs_value(status, "NSpid:"); *at && *at != '\n'; at = end) {
        id = (int)strtol(at, &end, 10);
        if (end == at)
            break;
        ++*namespaces;
    }
    return id;
}

char procfs_stat_state(const struct proc_text *stat)
{
    // The name before it may itself hold brackets.
    const char *name_end = strrchr(stat->text, ')');
    if (!name_end || !name_end[1])
        return '\0';
    return name_end[2];
}

#include "monitor/vault.h"

#include "base/text.h"

#include <errno.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Names sort by time, and no file of the user's is likely to look like one. */
#define CAPTURE_NAMES "poolscope-[0-9]*T[0-9]*Z-*" CAPTURE_SUFFIX
#define CAPTURE_SUFFIX ".rec"

enum {
    LONGEST_WORD = 60,
};

struct vault {
    char *directory;
    uint64_t limit_bytes;
    GHashTable *in_use; /* paths */
};

struct kept_file {
    char *path;
    uint64_t bytes;
};

struct vault *vault_open(const char *directory, uint64_t limit_bytes, GError **error)
{
    if (g_mkdir_with_parents(directory, 0700) != 0 || access(directory, W_OK | X_OK) != 0) {
        fail(error, ERROR_OUTPUT, "cannot save captures in %s: %s", directory, strerror(errno));
        return nullptr;
    }
    struct vault *vault = g_new(struct vault, 1);
    *vault = (struct vault){g_strdup(directory), limit_bytes,
                            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr)};
    return vault;
}

void vault_free(struct vault *vault)
{
    if (!vault)
        return;
    g_hash_table_unref(vault->in_use);
    g_free(vault->directory);
    g_free(vault);
}

const char *vault_claim(struct vault *vault, const struct event *event)
{
    g_autoptr(GString) stamp = g_string_new(nullptr);
    text_append_time(stamp, event->wall_time_ns, TIME_IN_FILE_NAME);
    g_autofree char *name =
        g_strdup_printf("poolscope-%s-%.*s-%d-%.*s-%u" CAPTURE_SUFFIX, stamp->str, LONGEST_WORD,
                        event->program ?: "process", event->pid, LONGEST_WORD,
                        event->episode->finding->rule->id, event->number);
    g_strcanon(name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "-.", '_');
    char *path = g_build_filename(vault->directory, name, nullptr);
    g_hash_table_add(vault->in_use, path);
    return path;
}

void vault_release(struct vault *vault, const char *path)
{
    g_hash_table_remove(vault->in_use, path);
}

static void kept_file_clear(void *pointer)
{
    g_free(((struct kept_file *)pointer)->path);
}

static int oldest_first(const void *left, const void *right)
{
    return strcmp(((const struct kept_file *)left)->path, ((const struct kept_file *)right)->path);
}

bool vault_make_room(struct vault *vault, uint64_t more_bytes)
{
    g_autoptr(GArray) files = ARRAY_OF(struct kept_file);
    g_array_set_clear_func(files, kept_file_clear);
    g_autoptr(GDir) directory = g_dir_open(vault->directory, 0, nullptr);
    uint64_t total = more_bytes;
    uint64_t fixed = more_bytes;
    for (const char *name; directory && (name = g_dir_read_name(directory));) {
        g_autofree char *path = g_build_filename(vault->directory, name, nullptr);
        struct stat status;
        if (fnmatch(CAPTURE_NAMES, name, 0) != 0 || lstat(path, &status) != 0 ||
            !S_ISREG(status.st_mode))
            continue;
        total += (uint64_t)status.st_size;
        if (g_hash_table_contains(vault->in_use, path))
            fixed += (uint64_t)status.st_size;
        else
            g_array_append_vals(
                files, &(struct kept_file){g_steal_pointer(&path), (uint64_t)status.st_size}, 1);
    }
    // Old evidence is given up only where that makes room.
    if (fixed > vault->limit_bytes)
        return false;
    g_array_sort(files, oldest_first);
    FOR_EACH_VALUE (const struct kept_file, file, files)
        if (total > vault->limit_bytes && unlink(file->path) == 0)
            total -= file->bytes;
    return total <= vault->limit_bytes;
}

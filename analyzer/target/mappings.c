#include "target/mappings.h"

#include <string.h>

#include "base/each.h"
#include "base/glob.h"
#include "target/procfs.h"
#include "target/ranges.h"

static void mapping_clear(void *mapping)
{
    g_free(((struct mapping *)mapping)->path);
}

GArray *mappings_new(void)
{
    GArray *mappings = ARRAY_OF(struct mapping);
    g_array_set_clear_func(mappings, mapping_clear);
    return mappings;
}

bool path_cut_deleted(char *path)
{
    static const char suffix[] = " (deleted)";
    if (!g_str_has_suffix(path, suffix))
        return false;
    path[strlen(path) - strlen(suffix)] = '\0';
    return true;
}

void mappings_add(GArray *mappings, struct mapping mapping, const char *path)
{
    mapping.path = g_strdup(path);
    mapping.deleted = path_cut_deleted(mapping.path);
    g_array_append_val(mappings, mapping);
}

static char *next_column(char *at)
{
    at += strcspn(at, " ");
    return at + strspn(at, " ");
}

GArray *mappings_read(int proc_fd)
{
    char buffer[PAGE_BYTES];
    GArray *mappings = mappings_new();
    g_autoptr(FILE) maps = procfs_open(proc_fd, "maps");
    // A JVM has two lines for each thread, and stdio would read them a kilobyte at a time.
    if (maps)
        setvbuf(maps, buffer, _IOFBF, sizeof buffer);
    g_autofree char *line = nullptr;
    size_t capacity = 0;
    while (maps && getline(&line, &capacity, maps) > 0) {
        if (!strchr(line, '/') && !strstr(line, VDSO_PATH))
            continue;
        line[strcspn(line, "\n")] = '\0';
        char *at = line;
        struct mapping mapping = {.start = g_ascii_strtoull(at, &at, 16)};
        mapping.end = g_ascii_strtoull(at + 1, &at, 16);
        mapping.executable = memchr(at, 'x', strnlen(at, 5)) != nullptr;
        mapping.offset = g_ascii_strtoull(next_column(next_column(at)), &at, 16);
        mapping.inode = g_ascii_strtoull(next_column(next_column(at)), &at, 10);
        mappings_add(mappings, mapping, next_column(at));
    }
    return mappings;
}

const struct mapping *mappings_find(const GArray *mappings, const char *glob)
{
    FOR_EACH_VALUE (const struct mapping, mapping, mappings) {
        const char *slash = strrchr(mapping->path, '/');
        if (slash && glob_matches(glob, slash + 1))
            return mapping;
    }
    return nullptr;
}

const struct mapping *mappings_at(const GArray *mappings, remote_addr address)
{
    return ranges_find(mappings, address);
}

const struct mapping *mappings_first_of_file(const GArray *mappings, const struct mapping *mapping)
{
    const struct mapping *first = &g_array_index(mappings, struct mapping, 0);
    while (mapping->offset != 0 && mapping > first && strcmp(mapping[-1].path, mapping->path) == 0)
        mapping--;
    return mapping;
}

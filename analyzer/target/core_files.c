/* The files that stand in for the pages that a core leaves out. */
#include <string.h>

#include "base/each.h"
#include "base/text.h"
#include "target/core.h"
#include "target/core_state.h"
#include "target/files.h"
#include "target/procfs.h"
#include "target/state.h"

struct core_file {
    int fd;
    char *problem; /* of an ELF file that cannot be used; or nullptr */
};

static void core_file_free(void *pointer)
{
    struct core_file *file = pointer;
    if (file->fd >= 0)
        close(file->fd);
    g_free(file->problem);
    g_free(file);
}

GHashTable *core_files_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, nullptr, core_file_free);
}

static const char *id_or_none(const struct elf_head *head)
{
    return *head->build_id ? head->build_id : "none";
}

static char *describe_problem(struct target *target, const char *path, const struct elf_head *head)
{
    g_autofree char *name = text_sanitise(path, strlen(path));
    g_auto(Descriptor) fd = target_open_file(target, path);
    struct elf_head found;
    if (fd < 0)
        return g_strdup_printf("%s is missing (build id %s)", name, id_or_none(head));
    elf_head_from_file(fd, &found);
    return g_strdup_printf("%s does not match, and was not used (build id %s, the core needs %s)",
                           name, id_or_none(&found), id_or_none(head));
}

/* nullptr unless @mapping is the start of an ELF file whose first page the core holds. */
static struct core_file *open_elf(struct target *target, const struct mapping *mapping)
{
    struct core_file *file = g_hash_table_lookup(target->core->files, mapping->path);
    struct elf_head head;
    if (file || mapping->offset != 0 || mapping->path[0] != '/' ||
        !elf_head_from_memory(target, mapping->start, &head))
        return file;
    file = g_new0(struct core_file, 1);
    file->fd = sysroot_open(target, mapping, &head);
    if (file->fd < 0)
        file->problem = describe_problem(target, mapping->path, &head);
    g_hash_table_insert(target->core->files, mapping->path, file);
    return file;
}

/*
 * A data file, such as a JVM's class archive, has no build id. It is trusted only where it lies
 * beside a library that matches, as part of the same package.
 */
static int open_data(struct target *target, const struct mapping *wanted)
{
    const char *slash = strrchr(wanted->path, '/');
    size_t folder = slash ? (size_t)(slash + 1 - wanted->path) : 0;
    FOR_EACH_VALUE (const struct mapping, mapping, target->core->mappings) {
        if (wanted->deleted || strncmp(mapping->path, wanted->path, folder) != 0 ||
            strchr(mapping->path + folder, '/'))
            continue;
        const struct core_file *neighbour = open_elf(target, mapping);
        if (!neighbour || neighbour->fd < 0)
            continue;
        int fd = target_open_file(target, wanted->path);
        struct elf_head head;
        if (!elf_head_from_file(fd, &head))
            return fd;
        close(fd);
        break;
    }
    return -1;
}

int core_file_of(struct target *target, const struct mapping *mapping)
{
    struct core *core = target->core;
    struct core_file *file = g_hash_table_lookup(core->files, mapping->path);
    if (!file)
        file = open_elf(target, mappings_first_of_file(core->mappings, mapping));
    if (!file) {
        file = g_new0(struct core_file, 1);
        file->fd = open_data(target, mapping);
        g_hash_table_insert(core->files, mapping->path, file);
    }
    core->file_missed |= file->problem != nullptr;
    return file->fd;
}

GPtrArray *target_notes(struct target *target)
{
    GPtrArray *notes = g_ptr_array_new();
    if (!target->core || !target->core->file_missed)
        return notes;
    FOR_EACH_VALUE (const struct mapping, mapping, target->core->mappings) {
        const struct core_file *file = open_elf(target, mapping);
        if (file && file->problem)
            add_once(notes, file->problem);
    }
    g_ptr_array_add(notes, (gpointer) "--sysroot DIR takes the files of the machine or image that "
                                      "the core came from");
    return notes;
}

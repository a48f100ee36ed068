/* Finds separate debug files: in the target's file system, or by build id in ours. */
#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <string.h>
#include <zlib.h>

#include "symbols/elf_file.h"
#include "target/procfs.h"

#define DEBUG_FOLDER "/usr/lib/debug"

/* A file with a build id is known by that, and any other by the checksum in its debuglink. */
static struct elf_file *keep_if_matching(int fd, const char *build_id, uint32_t checksum)
{
    struct elf_head head;
    bool same_id = elf_head_from_file(fd, &head) && strcmp(head.build_id, build_id) == 0;
    struct elf_file *file = elf_file_open(fd);
    if (file && (*build_id && *head.build_id ? same_id
                                             : crc32_z(0, g_bytes_get_data(file->bytes, nullptr),
                                                       g_bytes_get_size(file->bytes)) == checksum))
        return file;
    elf_file_free(file);
    return nullptr;
}

static struct elf_file *try_path(struct target *target, const char *path, const char *build_id,
                                 uint32_t checksum)
{
    return keep_if_matching(target_open_file(target, path), build_id, checksum);
}

struct elf_file *debug_file_by_id(struct target *target, const char *build_id, const char *path)
{
    if (strlen(build_id) <= 2)
        return nullptr;
    g_autofree char *by_id =
        g_strdup_printf(DEBUG_FOLDER "/.build-id/%.2s/%s.debug", build_id, build_id + 2);
    struct elf_file *file = try_path(target, by_id, build_id, 0);
    // The only place outside the target's root, and the target gives only hex digits to its name.
    g_auto(Descriptor) own_root = file ? -1 : open("/", O_PATH | O_CLOEXEC);
    file = file ?: keep_if_matching(file_open_under(own_root, by_id), build_id, 0);
    return file || !path ? file : try_path(target, path, build_id, 0);
}

struct elf_file *debug_file_find(struct target *target, const struct elf_file *file,
                                 const char *path, const char *build_id)
{
    struct elf_file *found = debug_file_by_id(target, build_id, nullptr);
    GElf_Word checksum = 0;
    const char *link = file ? dwelf_elf_gnu_debuglink(file->elf, &checksum) : nullptr;
    g_autofree char *folder = g_path_get_dirname(path);
    static const char *const around[][2] = {{"", "/"}, {"", "/.debug/"}, {DEBUG_FOLDER, "/"}};
    for (size_t i = 0; link && !found && i < G_N_ELEMENTS(around); i++) {
        g_autofree char *candidate = g_strconcat(around[i][0], folder, around[i][1], link, nullptr);
        if (strcmp(candidate, path) != 0)
            found = try_path(target, candidate, build_id, checksum);
    }
    return found;
}

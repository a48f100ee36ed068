#include "target/files.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/openat2.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include "base/cursor.h"
#include "target/core_state.h"
#include "target/procfs.h"
#include "target/state.h"

bool elf_head_segment(const struct elf_head *head, size_t index, Elf64_Phdr *segment)
{
    uint64_t offset = head->header.e_phoff + index * sizeof *segment;
    if (index >= head->header.e_phnum || offset > sizeof head->bytes - sizeof *segment)
        return false;
    memcpy(segment, head->bytes + offset, sizeof *segment);
    return true;
}

static void find_build_id(struct elf_head *head, const Elf64_Phdr *notes)
{
    struct cursor cursor = {head->bytes, MIN(notes->p_offset + notes->p_filesz, sizeof head->bytes),
                            notes->p_offset, false};
    while (!cursor.overrun) {
        uint64_t name_bytes = cursor_uint(&cursor, 4);
        uint64_t bytes = cursor_uint(&cursor, 4);
        bool wanted = cursor_uint(&cursor, 4) == NT_GNU_BUILD_ID && name_bytes == sizeof "GNU";
        cursor.position += (name_bytes + 3) & ~UINT64_C(3);
        for (size_t i = 0; wanted && i < MIN(bytes, BUILD_ID_CHARS / 2); i++)
            g_snprintf(head->build_id + 2 * i, 3, "%02x",
                       (unsigned)cursor_uint_at(&cursor, cursor.position + i, 1));
        cursor.position += (bytes + 3) & ~UINT64_C(3);
    }
}

static bool parse_head(struct elf_head *head)
{
    if (memcmp(head->bytes, ELFMAG, SELFMAG) != 0 || head->bytes[EI_CLASS] != ELFCLASS64)
        return false;
    Elf64_Phdr segment;
    for (size_t i = 0; elf_head_segment(head, i, &segment); i++)
        if (segment.p_type == PT_NOTE)
            find_build_id(head, &segment);
    return true;
}

bool elf_head_from_memory(struct target *target, remote_addr address, struct elf_head *head)
{
    memset(head, 0, sizeof *head);
    // A core would answer for a missing page from the very file that this is to vouch for.
    return (target->core ? core_read_dumped(target->core, address, head->bytes, sizeof head->bytes)
                         : target_read(target, address, head->bytes, sizeof head->bytes)) &&
           parse_head(head);
}

bool elf_head_from_file(int fd, struct elf_head *head)
{
    memset(head, 0, sizeof *head);
    return pread(fd, head->bytes, sizeof head->bytes, 0) > 0 && parse_head(head);
}

const char *elf_machine_name(unsigned machine)
{
    return machine == EM_386 ? "32-bit x86" : machine == EM_AARCH64 ? "AArch64" : "another CPU";
}

/* Opening a device or a pipe can block or have effects, so its kind is checked by path first. */
static int reopen_if_regular(int path_fd)
{
    g_auto(Descriptor) handle = path_fd;
    struct stat status;
    if (fstat(handle, &status) != 0 || !S_ISREG(status.st_mode))
        return -1;
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", handle);
    return open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
}

/* One name at a time, and through no link at all. */
static int walk_under(int root, const char *path)
{
    g_auto(GStrv) parts = g_strsplit(path, "/", -1);
    int handle = fcntl(root, F_DUPFD_CLOEXEC, 0);
    for (char **part = parts; *part && handle >= 0; part++) {
        if (!**part)
            continue;
        g_auto(Descriptor) folder = handle;
        handle =
            strcmp(*part, "..") == 0 ? -1 : openat(folder, *part, O_PATH | O_CLOEXEC | O_NOFOLLOW);
    }
    return handle;
}

int file_open_under(int root, const char *path)
{
    struct open_how how = {.flags = O_PATH | O_CLOEXEC,
                           .resolve = RESOLVE_IN_ROOT | RESOLVE_NO_MAGICLINKS};
    int handle = (int)syscall(SYS_openat2, root, path, &how, sizeof how);
    // Before Linux 5.6, and under seccomp profiles of that age, there is no openat2.
    if (handle < 0 && (errno == ENOSYS || errno == EPERM))
        handle = walk_under(root, path);
    return reopen_if_regular(handle);
}

/* The kernel shows the paths of a process in a chroot from our root, not from its own. */
static const char *within_root(struct target *target, const char *path)
{
    char root[PATH_MAX] = "";
    bool inside = readlinkat(target->proc_fd, "root", root, sizeof root - 1) > 1 &&
                  g_str_has_prefix(path, root) && path[strlen(root)] == '/';
    return inside ? path + strlen(root) : path;
}

int target_open_file(struct target *target, const char *path)
{
    if (target->core)
        return file_open_under(target->root_fd, path);
    g_auto(Descriptor) root = openat(target->proc_fd, "root", O_PATH | O_CLOEXEC);
    return file_open_under(root, within_root(target, path));
}

static int keep_if_matching(int fd, const struct elf_head *wanted)
{
    struct elf_head found;
    if (elf_head_from_file(fd, &found) &&
        (*wanted->build_id ? strcmp(found.build_id, wanted->build_id) == 0
                           : memcmp(found.bytes, wanted->bytes, sizeof found.bytes) == 0))
        return fd;
    if (fd >= 0)
        close(fd);
    return -1;
}

static int open_link(struct target *target, const char *path, const struct elf_head *head)
{
    return keep_if_matching(reopen_if_regular(openat(target->proc_fd, path, O_PATH | O_CLOEXEC)),
                            head);
}

static int open_live(struct target *target, const struct mapping *mapping,
                     const struct elf_head *head)
{
    // These links lead to the very file, also once it is deleted; map_files needs CAP_SYS_ADMIN.
    g_autofree char *link = g_strdup_printf("map_files/%lx-%lx", mapping->start, mapping->end);
    int fd = open_link(target, link, head);
    if (fd < 0)
        fd = open_link(target, "exe", head);
    if (fd >= 0 || (mapping->deleted && !*head->build_id))
        return fd;
    return keep_if_matching(target_open_file(target, mapping->path), head);
}

int target_open_mapped(struct target *target, const struct mapping *mapping,
                       const struct elf_head *head)
{
    return target->core ? fcntl(core_file_of(target, mapping), F_DUPFD_CLOEXEC, 0)
                        : open_live(target, mapping, head);
}

int sysroot_open(struct target *target, const struct mapping *mapping, const struct elf_head *head)
{
    int fd = keep_if_matching(target_open_file(target, mapping->path), head);
    // A sysroot may also be a plain folder of the files.
    const char *slash = strrchr(mapping->path, '/');
    return fd >= 0 || !slash ? fd : keep_if_matching(target_open_file(target, slash), head);
}

#include "target/core.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>

#include "base/each.h"
#include "base/limits.h"
#include "base/text.h"
#include "target/capture.h"
#include "target/core_state.h"
#include "target/files.h"
#include "target/procfs.h"
#include "target/ranges.h"
#include "target/state.h"

static struct core *core_new(void)
{
    struct core *core = g_new0(struct core, 1);
    core->fd = -1;
    core->segments = ARRAY_OF(struct core_segment);
    core->mappings = mappings_new();
    core->tids = ARRAY_OF(int);
    core->registers = address_table_new(g_free);
    core->files = core_files_new();
    return core;
}

void core_free(struct core *core)
{
    if (!core)
        return;
    if (core->fd >= 0)
        close(core->fd);
    g_array_unref(core->segments);
    g_array_unref(core->mappings);
    g_array_unref(core->tids);
    g_hash_table_unref(core->registers);
    g_hash_table_unref(core->files);
    g_free(core->incomplete);
    g_free(core);
}

const struct user_regs_struct *core_registers(const struct core *core, int tid)
{
    return g_hash_table_lookup(core->registers, as_key((uint64_t)tid));
}

const struct core_segment *core_segment_at(const struct core *core, remote_addr address)
{
    return ranges_find(core->segments, address);
}

static bool read_exactly(int fd, void *buffer, size_t length, uint64_t offset)
{
    return pread(fd, buffer, length, (off_t)offset) == (ssize_t)length;
}

/* Returns how many bytes from @address on the core should hold, and where. */
static uint64_t dumped_extent(const struct core *core, remote_addr address, uint64_t *offset)
{
    const struct core_segment *segment = core_segment_at(core, address);
    if (!segment || address - segment->start >= segment->dumped_bytes)
        return 0;
    *offset = segment->offset + (address - segment->start);
    return segment->dumped_bytes - (address - segment->start);
}

bool core_read_dumped(const struct core *core, remote_addr address, void *buffer, size_t length)
{
    uint64_t offset = 0;
    return dumped_extent(core, address, &offset) >= length &&
           read_exactly(core->fd, buffer, length, offset);
}

static size_t read_from_file(struct target *target, remote_addr address, void *buffer,
                             size_t length)
{
    const struct mapping *mapping = mappings_at(target->core->mappings, address);
    if (!mapping)
        return 0;
    length = MIN(length, PAGE_BYTES - address % PAGE_BYTES);
    ssize_t got = pread(core_file_of(target, mapping), buffer, length,
                        (off_t)(mapping->offset + (address - mapping->start)));
    if (got <= 0)
        return 0;
    // A file's last page is mapped whole.
    memset((uint8_t *)buffer + got, 0, length - (size_t)got);
    return length;
}

bool core_read(struct target *target, remote_addr address, void *buffer, size_t length)
{
    for (size_t done = 0, part = 0; done < length; done += part) {
        uint8_t *into = (uint8_t *)buffer + done;
        uint64_t offset = 0;
        uint64_t dumped = dumped_extent(target->core, address + done, &offset);
        part = dumped ? MIN(dumped, length - done)
                      : read_from_file(target, address + done, into, length - done);
        if (part == 0 || (dumped && !read_exactly(target->core->fd, into, part, offset)))
            return false;
    }
    return true;
}

static bool check_header(struct input *input, Elf64_Ehdr *header, GError **error)
{
    size_t length = 0;
    const uint8_t *bytes = input_peek(input, sizeof *header, &length);
    if (length < sizeof *header)
        return fail(error, ERROR_INPUT, "%s is cut off inside its header", input_name(input));
    memcpy(header, bytes, sizeof *header);
    if (memcmp(bytes, ELFMAG, SELFMAG) != 0 || header->e_type != ET_CORE)
        return fail(error, ERROR_INPUT, "%s is not a core file", input_name(input));
    if (header->e_machine != EM_X86_64 || bytes[EI_CLASS] != ELFCLASS64)
        return fail(error, ERROR_UNSUPPORTED, "%s is a core of %s, and only x86-64 is supported",
                    input_name(input), elf_machine_name(header->e_machine));
    return true;
}

static uint64_t count_segments(const struct core *core, const Elf64_Ehdr *header)
{
    Elf64_Shdr section;
    Elf64_Phdr notes;
    if (header->e_phnum != PN_XNUM)
        return header->e_phnum;
    if (read_exactly(core->fd, &section, sizeof section, header->e_shoff))
        return section.sh_info;
    // That count is at the very end of a kernel's core, whose notes follow the program headers.
    return read_exactly(core->fd, &notes, sizeof notes, header->e_phoff)
               ? (notes.p_offset - header->e_phoff) / sizeof notes
               : 0;
}

static void note_truncation(struct core *core, const char *name, uint64_t full_bytes)
{
    GString *text = g_string_new(name);
    g_string_append(text, " is truncated: it holds ");
    text_append_bytes(text, (double)core->file_bytes);
    g_string_append(text, " of ");
    text_append_bytes(text, (double)full_bytes);
    g_string_append(text, ". Check ulimit -c, systemd-coredump's size limits and the free disk");
    core->incomplete = g_string_free(text, FALSE);
}

static int compare_tids(const void *left, const void *right)
{
    return *(const int *)left - *(const int *)right;
}

static bool read_segments(struct target *target, const Elf64_Ehdr *header, const char *name,
                          GError **error)
{
    struct core *core = target->core;
    uint64_t count = count_segments(core, header);
    bool plausible = count <= MIN(MAX_SEGMENTS, core->file_bytes / sizeof(Elf64_Phdr));
    g_autofree Elf64_Phdr *segments = plausible ? g_new(Elf64_Phdr, count) : nullptr;
    if (!segments || !read_exactly(core->fd, segments, count * sizeof *segments, header->e_phoff))
        return fail(error, ERROR_INPUT, "%s is truncated or damaged in its list of segments", name);
    uint64_t full_bytes = 0;
    uint64_t note_budget = core->file_bytes;
    for (const Elf64_Phdr *at = segments; at < segments + count; at++) {
        struct core_segment segment = {at->p_vaddr, at->p_vaddr + at->p_memsz, at->p_offset,
                                       MIN(at->p_filesz, at->p_memsz), at->p_flags & PF_X};
        if (at->p_filesz)
            full_bytes = MAX(full_bytes, at->p_offset + at->p_filesz);
        if (at->p_type == PT_LOAD)
            g_array_append_val(core->segments, segment);
        if (at->p_type == PT_NOTE) {
            uint64_t length = MIN(at->p_filesz, note_budget);
            note_budget -= length;
            core_read_notes(target, at->p_offset, length);
        }
    }
    ranges_sort(core->segments);
    g_array_sort(core->tids, compare_tids);
    if (full_bytes > core->file_bytes)
        note_truncation(core, name, full_bytes);
    if (core->tids->len > 0)
        return true;
    if (core->incomplete)
        return fail(error, ERROR_INPUT, "%s. Its list of threads is in the missing part",
                    core->incomplete);
    return fail(error, ERROR_INPUT, "%s is damaged: it lists no threads", name);
}

static void complete_mappings(struct core *core)
{
    const struct core_segment *vdso = core_segment_at(core, core->vdso);
    if (vdso)
        mappings_add(core->mappings, (struct mapping){.start = vdso->start, .end = vdso->end},
                     VDSO_PATH);
    ranges_sort(core->mappings);
    FOR_EACH_VALUE (struct mapping, mapping, core->mappings) {
        // gcore has no segment for code that it left out.
        const struct core_segment *segment = core_segment_at(core, mapping->start);
        mapping->executable = !segment || segment->executable;
    }
}

/* A core taken from outside a container lists the host's ids, and its memory holds the others. */
static void map_tids(struct target *target)
{
    target->host_tids = address_table_new(nullptr);
    FOR_EACH_VALUE (const int, tid, target->core->tids) {
        int own_tid = thread_record_tid(target, capture_thread_pointer(target, *tid));
        g_hash_table_insert(target->host_tids, as_key((uint64_t)(own_tid ? own_tid : *tid)),
                            as_key((uint64_t)*tid));
    }
}

struct target *target_open_core(struct input *input, const char *sysroot,
                                void (*progress)(const char *what, double share), GError **error)
{
    g_autoptr(Target) target = target_new();
    struct core *core = target->core = core_new();
    Elf64_Ehdr header = {};
    if (!check_header(input, &header, error))
        return nullptr;
    target->root_fd = open(sysroot ? sysroot : "/", O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (target->root_fd < 0) {
        fail(error, ERROR_USAGE, "cannot open the sysroot %s: %s", sysroot, strerror(errno));
        return nullptr;
    }
    int seekable = input_seekable_fd(input);
    core->fd =
        seekable >= 0 ? fcntl(seekable, F_DUPFD_CLOEXEC, 0) : scratch_copy(input, progress, error);
    if (core->fd < 0 && seekable < 0)
        return nullptr;
    struct stat status;
    core->file_bytes = fstat(core->fd, &status) == 0 ? (uint64_t)status.st_size : 0;
    if (!read_segments(target, &header, input_name(input), error))
        return nullptr;
    g_autoptr(GError) damage = nullptr;
    if (!core->incomplete && !input_check(input, &damage))
        core->incomplete = g_strdup(damage->message);
    complete_mappings(core);
    map_tids(target);
    return g_steal_pointer(&target);
}

const char *target_fatal_signal(const struct target *target, int *tid)
{
    // Only these dump core. gcore records the signal that it stopped the process with.
    static const char *const names[] = {
        [SIGQUIT] = "SIGQUIT", [SIGILL] = "SIGILL", [SIGTRAP] = "SIGTRAP", [SIGABRT] = "SIGABRT",
        [SIGBUS] = "SIGBUS",   [SIGFPE] = "SIGFPE", [SIGSEGV] = "SIGSEGV", [SIGXCPU] = "SIGXCPU",
        [SIGXFSZ] = "SIGXFSZ", [SIGSYS] = "SIGSYS"};
    const struct core *core = target->core;
    if (!core || (size_t)core->signal >= G_N_ELEMENTS(names))
        return nullptr;
    *tid = core->signal_tid;
    return names[core->signal];
}

const char *target_incomplete(const struct target *target)
{
    return target->core ? target->core->incomplete : nullptr;
}

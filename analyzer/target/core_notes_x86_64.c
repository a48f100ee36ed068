/* The notes of a core: its threads, process and mapped files. */
#include <elf.h>
#include <string.h>
#include <sys/procfs.h>
#include <unistd.h>

#include "base/cursor.h"
#include "base/each.h"
#include "base/limits.h"
#include "target/core_state.h"
#include "target/state.h"

static void read_thread(struct target *target, struct cursor *note)
{
    struct core *core = target->core;
    struct elf_prstatus status;
    if (note->length < sizeof status)
        return;
    memcpy(&status, note->bytes, sizeof status);
    if (status.pr_pid <= 0 || core_registers(core, status.pr_pid))
        return;
    // The thread that took the signal comes first.
    if (core->tids->len == 0) {
        core->signal = status.pr_cursig;
        core->signal_tid = status.pr_pid;
    }
    g_array_append_val(core->tids, status.pr_pid);
    g_hash_table_insert(core->registers, as_key((uint64_t)status.pr_pid),
                        g_memdup2(&status.pr_reg, sizeof(struct user_regs_struct)));
}

static void read_process(struct target *target, struct cursor *note)
{
    target->pid = (int)cursor_uint_at(note, offsetof(struct elf_prpsinfo, pr_pid), sizeof(int));
}

static void read_auxiliary_vector(struct target *target, struct cursor *note)
{
    while (!note->overrun) {
        uint64_t type = cursor_uint(note, 8);
        uint64_t value = cursor_uint(note, 8);
        if (type == AT_ENTRY)
            target->core->entry = value;
        else if (type == AT_SYSINFO_EHDR)
            target->core->vdso = value;
    }
}

static void read_files(struct target *target, struct cursor *note)
{
    enum {
        ENTRY_BYTES = 24
    };
    uint64_t count = cursor_uint(note, 8);
    uint64_t unit = cursor_uint(note, 8);
    if (count > note->length / ENTRY_BYTES)
        return;
    size_t path_at = note->position + count * ENTRY_BYTES;
    for (uint64_t i = 0; i < count && path_at < note->length; i++) {
        struct mapping mapping = {.start = cursor_uint(note, 8)};
        mapping.end = cursor_uint(note, 8);
        mapping.offset = cursor_uint(note, 8) * unit;
        const char *path = (const char *)note->bytes + path_at;
        mappings_add(target->core->mappings, mapping, path);
        path_at += strlen(path) + 1;
    }
}

static void read_note(struct target *target, const Elf64_Nhdr *header, uint64_t offset)
{
    void (*read)(struct target *, struct cursor *) = header->n_type == NT_PRSTATUS   ? read_thread
                                                     : header->n_type == NT_PRPSINFO ? read_process
                                                     : header->n_type == NT_AUXV
                                                         ? read_auxiliary_vector
                                                     : header->n_type == NT_FILE ? read_files
                                                                                 : nullptr;
    if (!read || header->n_descsz > MAX_NOTE_BYTES)
        return;
    // The extra zero ends the last path.
    g_autofree uint8_t *bytes = g_malloc0(header->n_descsz + 1);
    ssize_t length = pread(target->core->fd, bytes, header->n_descsz, (off_t)offset);
    read(target, &(struct cursor){bytes, (size_t)MAX(length, 0), 0, false});
}

static uint64_t padded(uint64_t bytes)
{
    return (bytes + 3) & ~UINT64_C(3);
}

void core_read_notes(struct target *target, uint64_t offset, uint64_t length)
{
    Elf64_Nhdr header;
    for (uint64_t at = 0; at < length;) {
        if (pread(target->core->fd, &header, sizeof header, (off_t)(offset + at)) !=
                sizeof header ||
            header.n_namesz == 0)
            break;
        at += sizeof header + padded(header.n_namesz);
        // A note that reached past its segment could be read again through each other segment.
        header.n_descsz = (uint32_t)MIN(header.n_descsz, length - MIN(at, length));
        if (header.n_namesz == sizeof "CORE")
            read_note(target, &header, offset + at);
        at += padded(header.n_descsz);
    }
}

/* A core's inside, for the files of this layer alone. */
#pragma once

#include <sys/user.h>

#include "base/input.h"
#include "target/files.h"

struct core_segment {
    remote_addr start;
    remote_addr end;
    uint64_t offset;
    uint64_t dumped_bytes; /* the rest was left out when the core was written */
    bool executable;
};

struct core {
    int fd;
    uint64_t file_bytes;
    GArray *segments;      /* struct core_segment, by address */
    GArray *mappings;      /* struct mapping */
    GArray *tids;          /* int */
    GHashTable *registers; /* struct user_regs_struct, by tid */
    GHashTable *files;     /* struct core_file, by path */
    remote_addr entry;
    remote_addr vdso;
    int signal;
    int signal_tid;
    bool file_missed;
    char *incomplete;
};

void core_free(struct core *core);
const struct user_regs_struct *core_registers(const struct core *core, int tid);
const struct core_segment *core_segment_at(const struct core *core, remote_addr address);

/** Reads from the core alone. */
bool core_read_dumped(const struct core *core, remote_addr address, void *buffer, size_t length);
/** Reads from the core and, where it left pages out, from the mapped files. */
bool core_read(struct target *target, remote_addr address, void *buffer, size_t length);

/** Reads the notes at @offset, as far as the file holds them. */
void core_read_notes(struct target *target, uint64_t offset, uint64_t length);

/** Looks under the sysroot for the file that starts as @head does. -1 if there is none. */
int sysroot_open(struct target *target, const struct mapping *mapping, const struct elf_head *head);

GHashTable *core_files_new(void);
/** The descriptor of the file behind @mapping, which the core keeps; -1 if none matches. */
int core_file_of(struct target *target, const struct mapping *mapping);

/** Copies @input to a sparse file without a name, and returns its descriptor; or -1. */
int scratch_copy(struct input *input, void (*progress)(const char *what, double share),
                 GError **error);

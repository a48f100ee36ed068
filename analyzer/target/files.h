/* Opens a target's files through its own root, and only those that match what it has mapped. */
#pragma once

#include <elf.h>

#include "target/mappings.h"

enum {
    BUILD_ID_CHARS = 128,
};

/** The start of an ELF file, from the file or from memory. */
struct elf_head {
    union {
        Elf64_Ehdr header;
        uint8_t bytes[PAGE_BYTES];
    };
    char build_id[BUILD_ID_CHARS + 1]; /* in hex; empty if it has none */
};

/** Both fail for anything but a 64-bit ELF file. */
bool elf_head_from_memory(struct target *target, remote_addr address, struct elf_head *head);
bool elf_head_from_file(int fd, struct elf_head *head);

/** Program header number @index. False past the last. */
bool elf_head_segment(const struct elf_head *head, size_t index, Elf64_Phdr *segment);

/** For the message that refuses a CPU other than x86-64. */
const char *elf_machine_name(unsigned machine);

/** Opens a regular file under @root, which no link leads out of. -1 on failure. */
int file_open_under(int root, const char *path);

/** Opens a regular file as the target sees it; for a core, under the sysroot. -1 on failure. */
int target_open_file(struct target *target, const char *path);

/** Opens the ELF file of @mapping, whose start in memory is @head. -1 if there is none that
 * matches. */
int target_open_mapped(struct target *target, const struct mapping *mapping,
                       const struct elf_head *head);

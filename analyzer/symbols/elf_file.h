/* An ELF file's bytes, from disk or rebuilt from memory, and where to find its debug file. */
#pragma once

#include <gelf.h>

#include "target/files.h"

struct elf_file {
    GBytes *bytes;
    Elf *elf;
};

/** Takes @fd, which may be -1. nullptr unless it is an ELF file. */
struct elf_file *elf_file_open(int fd);

/** What a target has mapped of a file that is gone, or of the vDSO, which has none. */
struct elf_file *elf_file_from_memory(struct target *target, const struct elf_head *head,
                                      const struct mapping *first, remote_addr bias);

/** The symbol file that Fedora and its kin keep compressed inside @file; or nullptr. */
struct elf_file *elf_file_embedded(const struct elf_file *file);

void elf_file_free(struct elf_file *file);

/** The first section called @name that has contents; or nullptr. @file may be nullptr. */
Elf_Scn *elf_file_section(const struct elf_file *file, const char *name);

/** Finds @file's separate debug file by build id or debuglink. @path is where the target has it. */
struct elf_file *debug_file_find(struct target *target, const struct elf_file *file,
                                 const char *path, const char *build_id);

/** The debug file with @build_id, at @path or in the build-id folder; or nullptr. */
struct elf_file *debug_file_by_id(struct target *target, const char *build_id, const char *path);

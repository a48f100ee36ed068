/* The exported symbols of a shared library, looked up in the target's memory. No file is needed. */
#pragma once

#include "target/memory.h"

struct exports {
    struct memory *memory;
    remote_addr base;
    remote_addr symbols;
    remote_addr strings;
    remote_addr gnu_hash;
    remote_addr sysv_hash;
};

/** @base is where the library's ELF header is mapped. */
bool exports_open(struct exports *exports, struct memory *memory, remote_addr base, GError **error);

/** The address of @name, or 0. */
remote_addr exports_find(const struct exports *exports, const char *name);

/** How many entries the symbol table has. */
uint64_t exports_count(const struct exports *exports);

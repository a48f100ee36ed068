#include "symbols/exports.h"

#include <libelf.h>
#include <string.h>

#include "base/limits.h"
#include "target/files.h"

static void read_dynamic_section(struct exports *exports, remote_addr section)
{
    Elf64_Dyn entry;
    for (size_t i = 0; i < MAX_TABLE_ENTRIES; i++) {
        if (!memory_read(exports->memory, section + i * sizeof entry, &entry, sizeof entry) ||
            entry.d_tag == DT_NULL)
            return;
        // glibc relocates these entries in place; musl does not.
        remote_addr address = entry.d_un.d_ptr + (entry.d_un.d_ptr < exports->base) * exports->base;
        if (entry.d_tag == DT_SYMTAB)
            exports->symbols = address;
        else if (entry.d_tag == DT_STRTAB)
            exports->strings = address;
        else if (entry.d_tag == DT_GNU_HASH)
            exports->gnu_hash = address;
        else if (entry.d_tag == DT_HASH)
            exports->sysv_hash = address;
    }
}

bool exports_open(struct exports *exports, struct memory *memory, remote_addr base, GError **error)
{
    *exports = (struct exports){.memory = memory, .base = base};
    Elf64_Ehdr header;
    if (!memory_read(memory, base, &header, sizeof header) ||
        memcmp(header.e_ident, ELFMAG, SELFMAG) != 0)
        return fail(error, ERROR_UNREADABLE, "its ELF header cannot be read");
    if (header.e_machine != EM_X86_64)
        return fail(error, ERROR_UNSUPPORTED, "it is built for %s, and only x86-64 is supported",
                    elf_machine_name(header.e_machine));
    // A program that is not position-independent has its addresses as they are.
    if (header.e_type == ET_EXEC)
        exports->base = 0;
    for (size_t i = 0; i < header.e_phnum; i++) {
        Elf64_Phdr segment;
        memory_read(memory, base + header.e_phoff + i * sizeof segment, &segment, sizeof segment);
        if (segment.p_type == PT_DYNAMIC)
            read_dynamic_section(exports, exports->base + segment.p_vaddr);
    }
    if (!exports->symbols || !exports->strings || !(exports->gnu_hash || exports->sysv_hash))
        return fail(error, ERROR_UNREADABLE, "its dynamic symbols cannot be read");
    return true;
}

static remote_addr address_if_named(const struct exports *exports, uint64_t index, const char *name)
{
    Elf64_Sym symbol;
    char found[MAX_NAME_CHARS];
    memory_read(exports->memory, exports->symbols + index * sizeof symbol, &symbol, sizeof symbol);
    memory_string(exports->memory, exports->strings + symbol.st_name, found, sizeof found);
    return symbol.st_shndx != SHN_UNDEF && strcmp(found, name) == 0
               ? exports->base + symbol.st_value
               : 0;
}

static uint64_t table_word(const struct exports *exports, remote_addr table, uint64_t index)
{
    return memory_uint(exports->memory, table + 4 * index, 4);
}

static remote_addr find_by_gnu_hash(const struct exports *exports, const char *name)
{
    remote_addr table = exports->gnu_hash;
    uint64_t buckets = table_word(exports, table, 0);
    uint64_t first_hashed = table_word(exports, table, 1);
    uint64_t first_bucket = 4 + 2 * table_word(exports, table, 2);
    if (buckets == 0)
        return 0;
    uint64_t index = table_word(exports, table, first_bucket + elf_gnu_hash(name) % buckets);
    for (size_t step = 0; index >= first_hashed && step < MAX_TABLE_ENTRIES; step++, index++) {
        remote_addr address = address_if_named(exports, index, name);
        if (address ||
            table_word(exports, table, first_bucket + buckets + index - first_hashed) & 1)
            return address;
    }
    return 0;
}

static remote_addr find_by_sysv_hash(const struct exports *exports, const char *name)
{
    remote_addr table = exports->sysv_hash;
    uint64_t buckets = table_word(exports, table, 0);
    uint64_t index = buckets ? table_word(exports, table, 2 + elf_hash(name) % buckets) : 0;
    for (size_t step = 0; index && step < MAX_TABLE_ENTRIES; step++) {
        remote_addr address = address_if_named(exports, index, name);
        if (address)
            return address;
        index = table_word(exports, table, 2 + buckets + index);
    }
    return 0;
}

remote_addr exports_find(const struct exports *exports, const char *name)
{
    return exports->gnu_hash ? find_by_gnu_hash(exports, name) : find_by_sysv_hash(exports, name);
}

uint64_t exports_count(const struct exports *exports)
{
    remote_addr table = exports->gnu_hash;
    if (!table)
        return table_word(exports, exports->sysv_hash, 1);
    // The table ends with the chain of the last bucket that is in use.
    uint64_t buckets = table_word(exports, table, 0);
    uint64_t first_hashed = table_word(exports, table, 1);
    uint64_t first_bucket = 4 + 2 * table_word(exports, table, 2);
    uint64_t last = 0;
    for (uint64_t i = 1; !last && i <= MIN(buckets, MAX_TABLE_ENTRIES); i++)
        last = table_word(exports, table, first_bucket + buckets - i);
    for (size_t step = 0; last >= first_hashed && step < MAX_TABLE_ENTRIES; step++, last++)
        if (table_word(exports, table, first_bucket + buckets + last - first_hashed) & 1)
            return last + 1;
    return first_hashed;
}

/* A module's symbols, by address and by name. Addresses are the file's. */
#pragma once

#include "symbols/elf_file.h"

struct symbol {
    uint64_t start;
    uint64_t end;
    const char *name; /* as the file has it */
    bool local;
    bool sized; /* otherwise the end is a guess */
};

struct symbol_table;
struct symbol_table *symbol_table_new(void);
void symbol_table_free(struct symbol_table *table);

/** Adds the symbols of @file's section @name. False if there is none. @file must outlive the table.
 */
bool symbol_table_add_section(struct symbol_table *table, const struct elf_file *file,
                              const char *name);

/** Adds the symbols at offsets in a file without section headers. */
void symbol_table_add_image(struct symbol_table *table, const struct elf_file *file,
                            uint64_t symbols, uint64_t count, uint64_t strings);

/** The function that holds @address, or one without a name. Ends the adding. */
struct symbol symbol_table_function_at(struct symbol_table *table, uint64_t address);

/** The address of the function or variable called @name, or 0. It searches them all. */
uint64_t symbol_table_find(const struct symbol_table *table, const char *name);

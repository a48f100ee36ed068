/* Where functions start and end, from the unwind tables, which stripping leaves in place. */
#pragma once

#include "symbols/elf_file.h"

struct function_table;
/** @file must outlive the table. */
struct function_table *function_table_new(const struct elf_file *file);
void function_table_free(struct function_table *table);

/** The start of the function that holds @address, or 0. Addresses are the file's. */
uint64_t function_table_start(const struct function_table *table, uint64_t address);

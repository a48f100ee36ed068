/* A program or library that a target has loaded. Each part of it is read when first needed. */
#pragma once

#include "symbols/frame_rule.h"
#include "symbols/source_index.h"
#include "target/mappings.h"
#include "target/memory.h"

struct module;

/** @code is a mapping of its code and @first that of its file's start. @memory must outlive it. */
struct module *module_new(struct target *target, struct memory *memory, const struct mapping *first,
                          const struct mapping *code);
void module_free(struct module *module);

/** The file's base name, safe to print. */
const char *module_name(const struct module *module);

/** Whether @mappings still hold this module. */
bool module_is_mapped(const struct module *module, const GArray *mappings);

/** Whether there is an ELF header. A compiler at run time may map its code from a plain file. */
bool module_is_elf(const struct module *module);

/** Whether its file, or enough of it, could be had. */
bool module_has_file(struct module *module);

/* Addresses are the target's from here on. */

/** The rule that the CFI gives for @address, or nullptr. The caller frees it. */
struct frame_rule *module_rule(struct module *module, remote_addr address);

/** The start of the function that holds @address, or 0. */
remote_addr module_function_start(struct module *module, remote_addr address);

/** Where a program starts to run; 0 for a library. */
remote_addr module_entry(const struct module *module);

/** The address of the symbol called @name, exported or not; or 0. */
remote_addr module_find_symbol(struct module *module, const char *name);

/**
 * The functions at @address (struct source_frame), innermost first: at least one, each with a name.
 * One without a symbol is called "module+0xSTART". Lines and inlined calls need @with_dwarf.
 */
GArray *module_describe(struct module *module, remote_addr address, bool with_dwarf);

#include "symbols/module.h"

#include <elfutils/libdwelf.h>
#include <string.h>

#include "base/each.h"
#include "base/text.h"
#include "symbols/demangle.h"
#include "symbols/exports.h"
#include "symbols/function_table.h"
#include "symbols/symbol_table.h"

struct module {
    struct target *target;
    struct memory *memory;
    struct mapping first;
    char *name;
    remote_addr bias; /* the target's addresses less the file's */
    bool is_elf;
    struct elf_head head;

    bool file_sought;
    struct elf_file *file;
    Dwarf_CFI *cfi;
    struct function_table *functions;

    struct symbol_table *symbols; /* nullptr until they and the debug file have been sought */
    struct elf_file *debug;
    struct elf_file *embedded;

    bool dwarf_sought;
    Dwarf *dwarf;
    struct elf_file *shared; /* what dwz moved out of the debug file */
    Dwarf *shared_dwarf;
    struct source_index *sources;
};

static remote_addr bias_of(const struct elf_head *head, const struct mapping *code)
{
    remote_addr file_start = code->start - code->offset;
    Elf64_Phdr load;
    for (size_t i = 0; elf_head_segment(head, i, &load); i++)
        if (load.p_type == PT_LOAD && load.p_flags & PF_X &&
            code->offset < load.p_offset + load.p_filesz &&
            load.p_offset < code->offset + (code->end - code->start))
            return file_start - (load.p_vaddr - load.p_offset);
    return file_start;
}

struct module *module_new(struct target *target, struct memory *memory, const struct mapping *first,
                          const struct mapping *code)
{
    struct module *module = g_new0(struct module, 1);
    module->target = target;
    module->memory = memory;
    module->first = *first;
    module->first.path = g_strdup(first->path);
    g_autofree char *name = g_path_get_basename(first->path);
    module->name = text_sanitise(name, strlen(name));
    module->is_elf =
        first->offset == 0 && elf_head_from_memory(target, first->start, &module->head);
    module->bias = bias_of(&module->head, code);
    return module;
}

void module_free(struct module *module)
{
    if (!module)
        return;
    source_index_free(module->sources);
    dwarf_end(module->dwarf);
    dwarf_end(module->shared_dwarf);
    symbol_table_free(module->symbols);
    function_table_free(module->functions);
    dwarf_cfi_end(module->cfi);
    elf_file_free(module->shared);
    elf_file_free(module->embedded);
    elf_file_free(module->debug);
    elf_file_free(module->file);
    g_free(module->first.path);
    g_free(module->name);
    g_free(module);
}

const char *module_name(const struct module *module)
{
    return module->name;
}

bool module_is_mapped(const struct module *module, const GArray *mappings)
{
    const struct mapping *now = mappings_at(mappings, module->first.start);
    return now && now->start == module->first.start && now->inode == module->first.inode;
}

bool module_is_elf(const struct module *module)
{
    return module->is_elf;
}

bool module_has_file(struct module *module)
{
    if (module->file_sought || !module->is_elf)
        return module->file != nullptr;
    module->file_sought = true;
    if (strcmp(module->first.path, VDSO_PATH) != 0)
        module->file =
            elf_file_open(target_open_mapped(module->target, &module->first, &module->head));
    if (!module->file)
        module->file =
            elf_file_from_memory(module->target, &module->head, &module->first, module->bias);
    if (!module->file)
        return false;
    module->cfi = dwarf_getcfi_elf(module->file->elf);
    module->functions = function_table_new(module->file);
    return true;
}

static void add_symbols_from_memory(struct module *module)
{
    struct exports exports;
    remote_addr start = module->first.start;
    if (module->file && exports_open(&exports, module->memory, start, nullptr))
        symbol_table_add_image(module->symbols, module->file, exports.symbols - start,
                               exports_count(&exports), exports.strings - start);
}

static struct symbol_table *symbols_of(struct module *module)
{
    if (module->symbols)
        return module->symbols;
    struct symbol_table *table = module->symbols = symbol_table_new();
    module_has_file(module);
    if (!elf_file_section(module->file, ".debug_info"))
        module->debug = debug_file_find(module->target, module->file, module->first.path,
                                        module->head.build_id);
    if (symbol_table_add_section(table, module->debug, ".symtab") ||
        symbol_table_add_section(table, module->file, ".symtab"))
        return table;
    module->embedded = elf_file_embedded(module->file);
    symbol_table_add_section(table, module->embedded, ".symtab");
    if (!symbol_table_add_section(table, module->file, ".dynsym"))
        add_symbols_from_memory(module);
    return table;
}

/* Left to itself, libdw would open whatever path the file names, in our own file system. */
static bool link_shared_dwarf(struct module *module)
{
    const char *path = nullptr;
    const void *id = nullptr;
    ssize_t id_bytes = dwelf_dwarf_gnu_debugaltlink(module->dwarf, &path, &id);
    if (id_bytes <= 0)
        return id_bytes == 0;
    g_autoptr(GString) hex = g_string_new(nullptr);
    for (ssize_t i = 0; i < MIN(id_bytes, BUILD_ID_CHARS / 2); i++)
        g_string_append_printf(hex, "%02x", ((const uint8_t *)id)[i]);
    module->shared = debug_file_by_id(module->target, hex->str, path);
    if (module->shared)
        module->shared_dwarf = dwarf_begin_elf(module->shared->elf, DWARF_C_READ, nullptr);
    dwarf_setalt(module->dwarf, module->shared_dwarf);
    return module->shared_dwarf != nullptr;
}

static const struct elf_file *dwarf_file_of(struct module *module)
{
    symbols_of(module);
    return module->debug ? module->debug : module->file;
}

static void open_dwarf(struct module *module)
{
    const struct elf_file *file = dwarf_file_of(module);
    if (module->dwarf_sought || !file)
        return;
    module->dwarf_sought = true;
    module->dwarf = dwarf_begin_elf(file->elf, DWARF_C_READ, nullptr);
    if (module->dwarf && link_shared_dwarf(module))
        module->sources = source_index_new(module->dwarf);
}

struct frame_rule *module_rule(struct module *module, remote_addr address)
{
    module_has_file(module);
    struct frame_rule *rule = frame_rule_from_cfi(module->cfi, address - module->bias);
    if (rule || !elf_file_section(dwarf_file_of(module), ".debug_frame"))
        return rule;
    open_dwarf(module);
    return frame_rule_from_cfi(dwarf_getcfi(module->dwarf), address - module->bias);
}

static uint64_t start_by_cfi(struct module *module, uint64_t in_file)
{
    return module_has_file(module) ? function_table_start(module->functions, in_file) : 0;
}

static struct symbol symbol_at(struct module *module, uint64_t in_file)
{
    struct symbol symbol = symbol_table_function_at(symbols_of(module), in_file);
    // A symbol without a size may seem to cover the nameless function after it.
    bool overreaches = symbol.name && !symbol.sized && start_by_cfi(module, in_file) > symbol.start;
    return overreaches ? (struct symbol){} : symbol;
}

remote_addr module_function_start(struct module *module, remote_addr address)
{
    uint64_t in_file = address - module->bias;
    uint64_t start = start_by_cfi(module, in_file) ?: symbol_at(module, in_file).start;
    return start ? start + module->bias : 0;
}

remote_addr module_entry(const struct module *module)
{
    return module->head.header.e_entry ? module->head.header.e_entry + module->bias : 0;
}

remote_addr module_find_symbol(struct module *module, const char *name)
{
    uint64_t address = symbol_table_find(symbols_of(module), name);
    return address ? address + module->bias : 0;
}

GArray *module_describe(struct module *module, remote_addr address, bool with_dwarf)
{
    uint64_t in_file = address - module->bias;
    GArray *frames = source_frames_new();
    if (with_dwarf)
        open_dwarf(module);
    if (with_dwarf && module->sources)
        source_index_find(module->sources, in_file, frames);
    g_array_set_size(frames, MAX(frames->len, 1));

    struct source_frame *outer = &g_array_index(frames, struct source_frame, frames->len - 1);
    struct symbol symbol = symbol_at(module, in_file);
    if (symbol.name) {
        g_free(outer->function);
        outer->function = demangle(symbol.name);
    }
    uint64_t start = start_by_cfi(module, in_file);
    FOR_EACH_VALUE (struct source_frame, frame, frames)
        if (!frame->function)
            frame->function = g_strdup_printf("%s+0x%lx", module->name, start ? start : in_file);
    return frames;
}

#include "symbols/source_index.h"

#include <dwarf.h>
#include <string.h>

#include "base/each.h"
#include "base/limits.h"
#include "base/text.h"
#include "symbols/demangle.h"
#include "target/ranges.h"

enum {
    MAX_REFERENCES = 8,
};

struct die_range {
    uint64_t start;
    uint64_t end;
    Dwarf_Die die;
};

/* libdw finds a function or a parent by walking its whole unit, so each unit is walked once. */
struct unit {
    GArray *functions; /* struct die_range, by address */
    GArray *parents;   /* struct die_range, by the offset of the child */
};

struct source_index {
    Dwarf *dwarf;
    GHashTable *units;
    GArray *unit_ranges; /* nullptr until .debug_aranges, which clang leaves out, has missed */
};

static void source_frame_clear(void *pointer)
{
    struct source_frame *frame = pointer;
    g_free(frame->function);
    g_free(frame->file);
}

GArray *source_frames_new(void)
{
    GArray *frames = ARRAY_OF(struct source_frame);
    g_array_set_clear_func(frames, source_frame_clear);
    return frames;
}

static void unit_free(void *pointer)
{
    struct unit *unit = pointer;
    g_array_unref(unit->functions);
    g_array_unref(unit->parents);
    g_free(unit);
}

struct source_index *source_index_new(Dwarf *dwarf)
{
    struct source_index index = {dwarf, address_table_new(unit_free), nullptr};
    return g_memdup2(&index, sizeof index);
}

void source_index_free(struct source_index *index)
{
    if (!index)
        return;
    g_hash_table_unref(index->units);
    g_clear_pointer(&index->unit_ranges, g_array_unref);
    g_free(index);
}

static void add_ranges(GArray *ranges, Dwarf_Die *die)
{
    struct die_range range = {.die = *die};
    Dwarf_Addr base = 0;
    // The linker leaves the code that it dropped at address 0.
    for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &range.start, &range.end)) > 0;)
        if (range.start != 0 && range.start < range.end)
            g_array_append_val(ranges, range);
}

static bool is_scope(int tag)
{
    return tag == DW_TAG_subprogram || tag == DW_TAG_namespace || tag == DW_TAG_class_type ||
           tag == DW_TAG_structure_type || tag == DW_TAG_union_type || tag == DW_TAG_module ||
           tag == DW_TAG_enumeration_type;
}

// Recursion is bounded by MAX_DWARF_NESTING.
static void index_children(struct unit *unit, Dwarf_Die *parent, Dwarf_Die *scope, unsigned depth)
{
    Dwarf_Die child;
    if (depth == MAX_DWARF_NESTING || dwarf_child(parent, &child) != 0)
        return;
    do {
        int tag = dwarf_tag(&child);
        if (tag == DW_TAG_lexical_block)
            index_children(unit, &child, scope, depth + 1);
        if (!is_scope(tag))
            continue;
        if (scope) {
            struct die_range link = {dwarf_dieoffset(&child), dwarf_dieoffset(&child) + 1, *scope};
            g_array_append_val(unit->parents, link);
        }
        if (tag == DW_TAG_subprogram && dwarf_hasattr(&child, DW_AT_declaration))
            continue;
        if (tag == DW_TAG_subprogram)
            add_ranges(unit->functions, &child);
        index_children(unit, &child, &child, depth + 1);
    } while (dwarf_siblingof(&child, &child) == 0);
}

static struct unit *unit_of(struct source_index *index, Dwarf_Die *die)
{
    struct unit *unit = g_hash_table_lookup(index->units, die->cu);
    if (unit)
        return unit;
    unit = g_new(struct unit, 1);
    unit->functions = ARRAY_OF(struct die_range);
    unit->parents = ARRAY_OF(struct die_range);
    Dwarf_Die root;
    if (dwarf_diecu(die, &root, nullptr, nullptr))
        index_children(unit, &root, nullptr, 0);
    ranges_sort(unit->functions);
    g_hash_table_insert(index->units, die->cu, unit);
    return unit;
}

static bool find_unit(struct source_index *index, Dwarf_Addr address, Dwarf_Die *root)
{
    if (dwarf_addrdie(index->dwarf, address, root))
        return true;
    if (!index->unit_ranges) {
        index->unit_ranges = ARRAY_OF(struct die_range);
        for (Dwarf_CU *unit = nullptr;
             dwarf_get_units(index->dwarf, unit, &unit, nullptr, nullptr, root, nullptr) == 0;)
            add_ranges(index->unit_ranges, root);
        ranges_sort(index->unit_ranges);
    }
    const struct die_range *range = ranges_find(index->unit_ranges, address);
    if (range)
        *root = range->die;
    return range != nullptr;
}

static Dwarf_Die declaration_of(Dwarf_Die die)
{
    Dwarf_Attribute link;
    for (int i = 0; i < MAX_REFERENCES; i++)
        if (!(dwarf_attr(&die, DW_AT_abstract_origin, &link) ||
              dwarf_attr(&die, DW_AT_specification, &link)) ||
            !dwarf_formref_die(&link, &die))
            break;
    return die;
}

/* The line tells apart the lambdas of one function, which may be the loops of different pools. */
static char *name_nameless(Dwarf_Die *scope)
{
    int line = 0;
    if (dwarf_tag(scope) == DW_TAG_namespace)
        return g_strdup("(anonymous namespace)");
    return dwarf_decl_line(scope, &line) == 0 ? g_strdup_printf("{lambda:%d}", line)
                                              : g_strdup("{lambda}");
}

/* Functions that are local to their unit, lambdas among them, have no linkage name. */
static char *name_of(struct source_index *index, Dwarf_Die die)
{
    g_autoptr(GString) name = g_string_new(nullptr);
    for (unsigned depth = 0; depth < MAX_DWARF_NESTING; depth++) {
        Dwarf_Attribute attribute;
        const char *symbol =
            dwarf_formstring(dwarf_attr_integrate(&die, DW_AT_linkage_name, &attribute));
        g_autofree char *whole = symbol ? demangle(symbol) : nullptr;
        const char *part = whole ? whole : dwarf_diename(&die);
        if (!part && depth == 0)
            return nullptr;
        g_autofree char *made_up = part ? nullptr : name_nameless(&die);
        g_string_prepend(name, depth ? "::" : "");
        g_string_prepend(name, part ?: made_up);
        die = declaration_of(die);
        const struct die_range *parent =
            whole ? nullptr : ranges_find(unit_of(index, &die)->parents, dwarf_dieoffset(&die));
        if (!parent)
            break;
        die = parent->die;
    }
    return demangle(name->str);
}

static char *file_name(const char *path)
{
    if (!path)
        return nullptr;
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    return text_sanitise(name, strnlen(name, MAX_NAME_CHARS));
}

static struct source_frame call_site_of(Dwarf_Die *root, Dwarf_Die *inlined)
{
    Dwarf_Attribute attribute;
    Dwarf_Word file = 0;
    Dwarf_Word line = 0;
    Dwarf_Files *files = nullptr;
    if (dwarf_formudata(dwarf_attr(inlined, DW_AT_call_file, &attribute), &file) != 0 ||
        dwarf_formudata(dwarf_attr(inlined, DW_AT_call_line, &attribute), &line) != 0 ||
        dwarf_getsrcfiles(root, &files, nullptr) != 0)
        return (struct source_frame){};
    return (struct source_frame){nullptr, file_name(dwarf_filesrc(files, file, nullptr, nullptr)),
                                 (int)(line & INT_MAX)};
}

/* Moves @scope to its block or inlined call that holds @address. */
static bool descend(Dwarf_Die *scope, Dwarf_Addr address)
{
    Dwarf_Die child;
    for (int more = dwarf_child(scope, &child); more == 0; more = dwarf_siblingof(&child, &child)) {
        int tag = dwarf_tag(&child);
        if ((tag == DW_TAG_inlined_subroutine || tag == DW_TAG_lexical_block) &&
            dwarf_haspc(&child, address) > 0) {
            *scope = child;
            return true;
        }
    }
    return false;
}

void source_index_find(struct source_index *index, Dwarf_Addr address, GArray *frames)
{
    Dwarf_Die root;
    if (!find_unit(index, address, &root))
        return;
    g_autoptr(GArray) calls = ARRAY_OF(Dwarf_Die);
    const struct die_range *function = ranges_find(unit_of(index, &root)->functions, address);
    if (function) {
        Dwarf_Die scope = function->die;
        do {
            if (dwarf_tag(&scope) != DW_TAG_lexical_block)
                g_array_append_val(calls, scope);
        } while (calls->len < MAX_INLINE_DEPTH && descend(&scope, address));
    }
    Dwarf_Line *line = dwarf_getsrc_die(&root, address);
    struct source_frame frame = {.file = file_name(dwarf_linesrc(line, nullptr, nullptr))};
    dwarf_lineno(line, &frame.line);
    frame.line = MAX(frame.line, 0);
    for (guint i = calls->len; i > 0; i--) {
        Dwarf_Die *call = &g_array_index(calls, Dwarf_Die, i - 1);
        frame.function = name_of(index, *call);
        if (i == 1)
            break;
        g_array_append_val(frames, frame);
        frame = call_site_of(&root, call);
    }
    g_array_append_val(frames, frame);
}

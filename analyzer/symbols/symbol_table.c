#include "symbols/symbol_table.h"

#include <string.h>

#include "base/each.h"
#include "target/ranges.h"

enum {
    MAX_RESERVED_SYMBOLS = 1 << 20,
    MAX_ALIASES = 256,       /* a linker that folds equal functions leaves thousands */
    MAX_UNSIZED_BYTES = 256, /* how far a function of hand-written assembly is taken to reach */
};

struct symbol_list {
    const uint8_t *symbols;
    size_t count;
    const char *strings;
    size_t string_bytes;
};

/* A large program has hundreds of thousands, of which a few dozen are ever looked at. */
struct function {
    uint64_t start;
    uint32_t list;
    uint32_t index;
};

struct symbol_table {
    GArray *lists;
    GArray *functions; /* struct function, by address; nullptr until the first search by address */
};

struct symbol_table *symbol_table_new(void)
{
    struct symbol_table *table = g_new0(struct symbol_table, 1);
    table->lists = ARRAY_OF(struct symbol_list);
    return table;
}

void symbol_table_free(struct symbol_table *table)
{
    if (!table)
        return;
    g_array_unref(table->lists);
    g_clear_pointer(&table->functions, g_array_unref);
    g_free(table);
}

static void add_list(struct symbol_table *table, struct symbol_list list)
{
    // With this, any offset below string_bytes starts a string that ends.
    const char *last_end = list.strings ? memrchr(list.strings, '\0', list.string_bytes) : nullptr;
    list.string_bytes = last_end ? (size_t)(last_end - list.strings) : 0;
    if (list.symbols)
        g_array_append_val(table->lists, list);
}

bool symbol_table_add_section(struct symbol_table *table, const struct elf_file *file,
                              const char *name)
{
    Elf_Scn *section = elf_file_section(file, name);
    GElf_Shdr header;
    if (!gelf_getshdr(section, &header))
        return false;
    const Elf_Data *symbols = elf_rawdata(section, nullptr);
    const Elf_Data *strings = elf_rawdata(elf_getscn(file->elf, header.sh_link), nullptr);
    if (!symbols || !strings)
        return false;
    add_list(table, (struct symbol_list){symbols->d_buf, symbols->d_size / sizeof(Elf64_Sym),
                                         strings->d_buf, strings->d_size});
    return true;
}

void symbol_table_add_image(struct symbol_table *table, const struct elf_file *file,
                            uint64_t symbols, uint64_t count, uint64_t strings)
{
    size_t size = 0;
    const uint8_t *image = g_bytes_get_data(file->bytes, &size);
    if (symbols < size && strings < size)
        add_list(table, (struct symbol_list){image + symbols,
                                             MIN(count, (size - symbols) / sizeof(Elf64_Sym)),
                                             (const char *)image + strings, size - strings});
}

/* nullptr for a symbol that this file does not define. */
static const char *symbol_at(const struct symbol_list *list, size_t index, Elf64_Sym *symbol)
{
    memcpy(symbol, list->symbols + index * sizeof *symbol, sizeof *symbol);
    return list->strings && symbol->st_shndx != SHN_UNDEF && symbol->st_name &&
                   symbol->st_name < list->string_bytes
               ? list->strings + symbol->st_name
               : nullptr;
}

static void index_functions(struct symbol_table *table)
{
    // Room for all of them is never copied, and costs only what is written.
    size_t most = 0;
    FOR_EACH_VALUE (const struct symbol_list, list, table->lists)
        most += list->count;
    table->functions = g_array_sized_new(FALSE, FALSE, sizeof(struct function),
                                         (guint)MIN(most, MAX_RESERVED_SYMBOLS));
    for (uint32_t at = 0; at < table->lists->len; at++) {
        const struct symbol_list *list = &g_array_index(table->lists, struct symbol_list, at);
        for (uint32_t i = 0; i < MIN(list->count, INT32_MAX); i++) {
            Elf64_Sym raw;
            if (symbol_at(list, i, &raw) && ELF64_ST_TYPE(raw.st_info) == STT_FUNC)
                g_array_append_vals(table->functions, &(struct function){raw.st_value, at, i}, 1);
        }
    }
    ranges_sort(table->functions);
}

static struct symbol symbol_of(const struct symbol_table *table, const struct function *function)
{
    Elf64_Sym raw;
    const char *name = symbol_at(&g_array_index(table->lists, struct symbol_list, function->list),
                                 function->index, &raw);
    return (struct symbol){raw.st_value, raw.st_value + (raw.st_size ?: MAX_UNSIZED_BYTES), name,
                           ELF64_ST_BIND(raw.st_info) == STB_LOCAL, raw.st_size != 0};
}

/* "read" is better than "__read", which is better than the local "__libc_read". */
static bool is_plainer(const struct symbol *a, const struct symbol *b)
{
    size_t marks[] = {strspn(a->name, "_"), strspn(b->name, "_")};
    if (a->local != b->local)
        return b->local;
    if (marks[0] != marks[1])
        return marks[0] < marks[1];
    return strcspn(a->name, "@") < strcspn(b->name, "@");
}

struct symbol symbol_table_function_at(struct symbol_table *table, uint64_t address)
{
    if (!table->functions)
        index_functions(table);
    const struct function *last = ranges_last_from(table->functions, address);
    size_t count =
        last ? (size_t)(last - (const struct function *)(void *)table->functions->data) + 1 : 0;
    struct symbol best = {};
    for (size_t back = 0; back < MIN(count, MAX_ALIASES) && (last - back)->start == last->start;
         back++) {
        struct symbol alias = symbol_of(table, last - back);
        if (alias.name && address < alias.end && (!best.name || is_plainer(&alias, &best)))
            best = alias;
    }
    return best;
}

uint64_t symbol_table_find(const struct symbol_table *table, const char *name)
{
    size_t length = strlen(name);
    FOR_EACH_VALUE (const struct symbol_list, list, table->lists) {
        for (size_t i = 0; i < list->count; i++) {
            Elf64_Sym raw;
            const char *found = symbol_at(list, i, &raw);
            if (found && strncmp(found, name, length) == 0 && strcspn(found, "@") == length)
                return raw.st_value;
        }
    }
    return 0;
}

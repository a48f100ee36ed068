#include "symbols/function_table.h"

#include "base/cursor.h"
#include "base/each.h"
#include "target/ranges.h"

/* Version 1, with the encodings that every linker for x86-64 writes: all four bytes wide. */
static constexpr uint32_t USUAL_HEADER = 0x3b031b01;

enum {
    COUNT_AT = 8,
    ENTRIES_AT = 12,
    ENTRY_BYTES = 8,
    /* In a frame description, after its length and its link to the common part. */
    START_AT = 8,
    LENGTH_AT = 12,
};

struct extent {
    uint64_t start;
    uint64_t end;
};

struct function_table {
    struct cursor file;
    GElf_Phdr header;
    uint64_t count;
    GArray *extents; /* only for a file without the linker's sorted header, as static ones are */
};

static uint64_t offset_at(struct cursor file, uint64_t position)
{
    return (uint64_t)(int64_t)(int32_t)cursor_uint_at(&file, position, 4);
}

static GArray *read_extents(struct cursor file, const GElf_Shdr *section)
{
    GArray *extents = ARRAY_OF(struct extent);
    for (uint64_t at = 0, length; at < section->sh_size; at += 4 + length) {
        uint64_t position = section->sh_offset + at;
        length = cursor_uint_at(&file, position, 4);
        if (length == 0)
            break;
        struct extent extent = {.start = section->sh_addr + at + START_AT +
                                         offset_at(file, position + START_AT)};
        extent.end = extent.start + offset_at(file, position + LENGTH_AT);
        if (offset_at(file, position + 4) != 0)
            g_array_append_val(extents, extent);
    }
    ranges_sort(extents);
    return extents;
}

struct function_table *function_table_new(const struct elf_file *file)
{
    struct function_table *table = g_new0(struct function_table, 1);
    table->file.bytes = g_bytes_get_data(file->bytes, &table->file.length);
    GElf_Phdr *header = &table->header;
    for (int i = 0; !table->count && gelf_getphdr(file->elf, i, header); i++)
        if (header->p_type == PT_GNU_EH_FRAME &&
            cursor_uint_at(&table->file, header->p_offset, 4) == USUAL_HEADER)
            table->count = cursor_uint_at(&table->file, header->p_offset + COUNT_AT, 4);
    GElf_Shdr section;
    if (!table->count && gelf_getshdr(elf_file_section(file, ".eh_frame"), &section))
        table->extents = read_extents(table->file, &section);
    return table;
}

void function_table_free(struct function_table *table)
{
    if (!table)
        return;
    g_clear_pointer(&table->extents, g_array_unref);
    g_free(table);
}

uint64_t function_table_start(const struct function_table *table, uint64_t address)
{
    if (table->extents) {
        const struct extent *extent = ranges_find(table->extents, address);
        return extent ? extent->start : 0;
    }
    uint64_t start = 0;
    uint64_t description = 0;
    for (uint64_t low = 0, high = table->count; low < high;) {
        uint64_t middle = (low + high) / 2;
        uint64_t entry = table->header.p_offset + ENTRIES_AT + middle * ENTRY_BYTES;
        uint64_t candidate = table->header.p_vaddr + offset_at(table->file, entry);
        if (candidate <= address) {
            start = candidate;
            description = table->header.p_offset + offset_at(table->file, entry + 4);
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return address - start < offset_at(table->file, description + LENGTH_AT) ? start : 0;
}

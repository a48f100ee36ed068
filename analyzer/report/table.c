#include "report/table.h"

#include <string.h>

#include "base/each.h"
#include "base/text.h"

enum {
    WIDEST_COLUMN = 48,
};

struct table {
    const char *alignment;
    GPtrArray *cells;
};

static void cell_free(void *cell)
{
    g_string_free(cell, TRUE);
}

struct table *table_new(const char *alignment)
{
    struct table *table = g_new(struct table, 1);
    *table = (struct table){alignment, g_ptr_array_new_with_free_func(cell_free)};
    return table;
}

void table_free(struct table *table)
{
    if (table)
        g_ptr_array_unref(table->cells);
    g_free(table);
}

GString *table_cell(struct table *table, const char *text)
{
    GString *cell = g_string_new(text);
    g_ptr_array_add(table->cells, cell);
    return cell;
}

void table_append(GString *out, const struct table *table)
{
    size_t columns = strlen(table->alignment);
    g_autofree int *widths = g_new0(int, columns);
    FOR_EACH (const GString, cell, table->cells) {
        int width = (int)MIN(text_width(cell->str), WIDEST_COLUMN);
        widths[cell_at % columns] = MAX(widths[cell_at % columns], width);
    }
    FOR_EACH (const GString, cell, table->cells) {
        size_t column = cell_at % columns;
        bool right = table->alignment[column] == 'r';
        if (column + 1 == columns && !right)
            g_string_append(out, cell->str);
        else
            text_append_column(out, cell->str, right ? -widths[column] : widths[column]);
        g_string_append(out, column + 1 == columns ? "\n" : "  ");
    }
}

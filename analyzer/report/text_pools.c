#include "report/text_pools.h"

#include "report/pool_rows.h"
#include "report/table.h"

enum {
    MOST_ROWS = 60,
};

void text_pools_append(GString *out, const struct diagnosis *diagnosis)
{
    if (diagnosis->pools->len == 0)
        return;
    g_autoptr(Table) table = table_new("llrrrrl");
    struct arena *arena = arena_new();
    unsigned left_out = 0;
    const GPtrArray *rows = pool_rows(arena, diagnosis, MOST_ROWS, &left_out);
    for (enum pool_column column = 0; column < POOL_COLUMNS; column++)
        table_cell(table, pool_column_titles[column]);
    FOR_EACH (const GPtrArray, row, rows)
        for (enum pool_column column = 0; column < POOL_COLUMNS; column++)
            pool_row_cell(table_cell(table, nullptr), row, column);
    arena_free(arena);
    table_append(g_string_append_c(out, '\n'), table);
    if (left_out > 0)
        g_string_append_printf(out, "and %u more; see --pool and --format json\n", left_out);
}

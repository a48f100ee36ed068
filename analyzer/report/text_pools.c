#include "report/text_pools.h"

#include <string.h>

#include "report/phrases.h"
#include "report/table.h"

enum {
    FOLDS_FROM = 6,
    MOST_ROWS = 60,
};

static void append_cells(struct table *table, const struct pool *pool)
{
    for (enum pool_column column = 0; column < POOL_COLUMNS; column++)
        phrase_pool_cell(table_cell(table, nullptr), pool, column);
}

/* Like pools have one origin, and look the same in every other column but the rate. */
static char *likeness_of(const struct pool *pool)
{
    GString *key = g_string_new(subject_text(pool->subject, FACT_POOL_ORIGIN));
    g_string_append_c(key, (char)('0' + MAX(pool->severity, SEVERITY_INFO)));
    for (enum pool_column column = COLUMN_KIND; column < POOL_COLUMNS; column++)
        if (column != COLUMN_RATE)
            phrase_pool_cell(g_string_append_c(key, '\n'), pool, column);
    return g_string_free(key, FALSE);
}

static void append_folded(struct table *table, const GPtrArray *alike)
{
    const struct pool *first = alike->pdata[0];
    const struct pool *last = alike->pdata[alike->len - 1];
    const char *name = strcmp(first->name, last->name) == 0
                           ? first->name
                           : subject_text(first->subject, FACT_POOL_ORIGIN);
    g_string_append_printf(table_cell(table, name), " (%u like pools)", alike->len);
    const struct pool *fastest = first;
    FOR_EACH (const struct pool, pool, alike)
        if (subject_number(pool->subject, FACT_POOL_COMPLETED_PER_S) >
            subject_number(fastest->subject, FACT_POOL_COMPLETED_PER_S))
            fastest = pool;
    for (enum pool_column column = COLUMN_KIND; column < POOL_COLUMNS; column++) {
        bool varies = column == COLUMN_RATE &&
                      subject_number(fastest->subject, FACT_POOL_COMPLETED_PER_S) > 0;
        phrase_pool_cell(table_cell(table, varies ? "<=" : nullptr), fastest, column);
    }
}

void text_pools_append(GString *out, const struct diagnosis *diagnosis)
{
    if (diagnosis->pools->len == 0)
        return;
    g_autoptr(Table) table = table_new("llrrrrl");
    g_autoptr(GHashTable) by_likeness =
        g_hash_table_new_full(g_str_hash, g_str_equal, nullptr, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) keys = g_ptr_array_new_with_free_func(g_free);
    FOR_EACH (struct pool, pool, diagnosis->pools) {
        g_ptr_array_add(keys, likeness_of(pool));
        g_ptr_array_add(list_at(by_likeness, keys->pdata[pool_at]), pool);
    }
    for (enum pool_column column = 0; column < POOL_COLUMNS; column++)
        table_cell(table, pool_column_titles[column]);
    unsigned rows = 0;
    unsigned left_out = 0;
    FOR_EACH (const struct pool, pool, diagnosis->pools) {
        const GPtrArray *alike = g_hash_table_lookup(by_likeness, keys->pdata[pool_at]);
        bool folds = alike->len >= FOLDS_FROM;
        if (folds && alike->pdata[0] != pool)
            continue;
        if (rows++ >= MOST_ROWS)
            left_out += folds ? alike->len : 1;
        else if (folds)
            append_folded(table, alike);
        else
            append_cells(table, pool);
    }
    table_append(g_string_append_c(out, '\n'), table);
    if (left_out > 0)
        g_string_append_printf(out, "and %u more; see --pool and --format json\n", left_out);
}

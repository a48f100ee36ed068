#include "report/pool_rows.h"

#include <string.h>

enum {
    FOLDS_FROM = 6,
};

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

GPtrArray *pool_rows(struct arena *arena, const struct diagnosis *diagnosis, unsigned most,
                     unsigned *left_out)
{
    g_autoptr(GHashTable) by_likeness =
        g_hash_table_new_full(g_str_hash, g_str_equal, nullptr, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) keys = g_ptr_array_new_with_free_func(g_free);
    FOR_EACH (struct pool, pool, diagnosis->pools) {
        g_ptr_array_add(keys, likeness_of(pool));
        g_ptr_array_add(list_at(by_likeness, keys->pdata[pool_at]), pool);
    }
    GPtrArray *rows = arena_list(arena);
    *left_out = diagnosis->pools->len;
    FOR_EACH (struct pool, pool, diagnosis->pools) {
        GPtrArray *alike = g_hash_table_lookup(by_likeness, keys->pdata[pool_at]);
        bool folds = alike->len >= FOLDS_FROM;
        if (rows->len == most || (folds && alike->pdata[0] != pool))
            continue;
        GPtrArray *row = arena_list(arena);
        if (folds)
            g_ptr_array_extend(row, alike, nullptr, nullptr);
        else
            g_ptr_array_add(row, pool);
        g_ptr_array_add(rows, row);
        *left_out -= row->len;
    }
    return rows;
}

static double rate_of(const struct pool *pool)
{
    return subject_number(pool->subject, FACT_POOL_COMPLETED_PER_S);
}

void pool_row_cell(GString *out, const GPtrArray *row, enum pool_column column)
{
    const struct pool *shown = row->pdata[0];
    if (row->len > 1 && column == COLUMN_POOL) {
        const struct pool *last = row->pdata[row->len - 1];
        bool one_name = strcmp(shown->name, last->name) == 0;
        g_string_append_printf(out, "%s (%u like pools)",
                               one_name ? shown->name : subject_text(shown->subject, FACT_POOL_ORIGIN) ?: "", row->len);
        return;
    }
    if (row->len > 1 && column == COLUMN_RATE) {
        FOR_EACH (const struct pool, pool, row)
            shown = rate_of(pool) > rate_of(shown) ? pool : shown;
        g_string_append(out, rate_of(shown) > 0 ? "<=" : "");
    }
    phrase_pool_cell(out, shown, column);
}

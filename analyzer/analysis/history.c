#include "analysis/history.h"

#include <string.h>

#include "base/each.h"

enum {
    GRACE_SAMPLES = 3,
};

struct memo {
    GHashTable *records;
    size_t record_size;
    GDestroyNotify clear;
    uint64_t sample;
    unsigned used;       /* records, in this sample */
    struct record *last; /* that was used */
};

struct record {
    uint64_t key;
    struct record *next; /* each sample uses them in much the same order, which saves the search */
    uint64_t used_at;
    bool fresh;
    uint64_t bytes[];
};

struct memo *memo_new(size_t record_size, GDestroyNotify clear)
{
    struct memo *memo = g_new(struct memo, 1);
    *memo = (struct memo){address_table_new(g_free), record_size, clear, .sample = GRACE_SAMPLES};
    return memo;
}

static gboolean expire(gpointer, gpointer value, gpointer context)
{
    const struct memo *memo = context;
    struct record *record = value;
    record->next = nullptr;
    bool stale = record->used_at + GRACE_SAMPLES <= memo->sample;
    if (stale && memo->clear)
        memo->clear(record->bytes);
    return stale;
}

void memo_free(struct memo *memo)
{
    if (!memo)
        return;
    memo->sample = UINT64_MAX;
    g_hash_table_foreach_remove(memo->records, expire, memo);
    g_hash_table_unref(memo->records);
    g_free(memo);
}

void *memo_find(struct memo *memo, uint64_t key)
{
    struct record *record = g_hash_table_lookup(memo->records, as_key(key));
    return record ? record->bytes : nullptr;
}

void *memo_use(struct memo *memo, uint64_t key, bool *fresh)
{
    struct record *record = memo->last ? memo->last->next : nullptr;
    if (!record || record->key != key)
        record = g_hash_table_lookup(memo->records, as_key(key));
    if (!record) {
        record = g_malloc0(sizeof *record + memo->record_size);
        record->key = key;
        g_hash_table_insert(memo->records, as_key(key), record);
    }
    if (memo->last)
        memo->last->next = record;
    memo->last = record;
    if (record->used_at != memo->sample) {
        record->fresh = record->used_at + 1 != memo->sample;
        memo->used++;
    }
    record->used_at = memo->sample;
    if (fresh)
        *fresh = record->fresh;
    return record->bytes;
}

void memo_end_sample(struct memo *memo)
{
    if (memo->used < g_hash_table_size(memo->records))
        g_hash_table_foreach_remove(memo->records, expire, memo);
    memo->used = 0;
    memo->last = nullptr;
    memo->sample++;
}

static int64_t time_at(GArray *series, guint index)
{
    int64_t time_ns = 0;
    memcpy(&time_ns, series->data + (size_t)index * g_array_get_element_size(series),
           sizeof time_ns);
    return time_ns;
}

void series_append(GArray *series, const void *point, int64_t horizon_ns)
{
    g_array_append_vals(series, point, 1);
    int64_t now_ns = time_at(series, series->len - 1);
    guint stale = 0;
    while (stale + 2 < series->len && now_ns - time_at(series, stale + 1) >= horizon_ns)
        stale++;
    g_array_remove_range(series, 0, stale);
}

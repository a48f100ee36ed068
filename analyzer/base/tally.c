#include "base/tally.h"

#include "base/each.h"

struct tally *tally_new(void)
{
    struct tally *tally = g_new(struct tally, 1);
    tally->positions = address_table_new(nullptr);
    tally->entries = ARRAY_OF(struct tally_entry);
    return tally;
}

void tally_free(struct tally *tally)
{
    if (!tally)
        return;
    g_hash_table_unref(tally->positions);
    g_array_unref(tally->entries);
    g_free(tally);
}

void tally_add(struct tally *tally, const void *item, unsigned count)
{
    uint64_t position = from_key(g_hash_table_lookup(tally->positions, item));
    if (!position) {
        struct tally_entry entry = {item, 0};
        position = g_array_append_val(tally->entries, entry)->len;
        g_hash_table_insert(tally->positions, (gpointer)item, as_key(position));
    }
    g_array_index(tally->entries, struct tally_entry, position - 1).count += count;
}

static int most_first(const void *left, const void *right)
{
    const struct tally_entry *a = left;
    const struct tally_entry *b = right;
    return (a->count < b->count) - (a->count > b->count);
}

GArray *tally_ranked(struct tally *tally)
{
    g_array_sort(tally->entries, most_first);
    return tally->entries;
}

struct tally_entry tally_top(struct tally *tally)
{
    if (tally->entries->len == 0)
        return (struct tally_entry){};
    return g_array_index(tally_ranked(tally), struct tally_entry, 0);
}

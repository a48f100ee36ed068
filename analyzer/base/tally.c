#include "base/tally.h"

#include "base/each.h"

struct tally *tally_new(void)
{
    struct tally *tally = g_new(struct tally, 1);
    tally->positions = nullptr;
    tally->entries = ARRAY_OF(struct tally_entry);
    return tally;
}

void tally_free(struct tally *tally)
{
    if (!tally)
        return;
    g_clear_pointer(&tally->positions, g_hash_table_unref);
    g_array_unref(tally->entries);
    g_free(tally);
}

void tally_add(struct tally *tally, const void *item, unsigned count)
{
    GArray *entries = tally->entries;
    uint64_t position = 0;
    // Most tallies have one item, and need no table.
    if (entries->len > 0 && g_array_index(entries, struct tally_entry, 0).item == item)
        position = 1;
    else if (tally->positions)
        position = from_key(g_hash_table_lookup(tally->positions, item));
    if (!position) {
        position = g_array_append_vals(entries, &(struct tally_entry){item, 0}, 1)->len;
        if (position > 1) {
            tally->positions = tally->positions ?: address_table_new(nullptr);
            g_hash_table_insert(tally->positions, (gpointer)item, as_key(position));
        }
    }
    g_array_index(entries, struct tally_entry, position - 1).count += count;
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

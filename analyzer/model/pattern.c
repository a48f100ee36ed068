#include "model/pattern.h"

#include <string.h>

#include "base/each.h"
#include "base/glob.h"
#include "model/names.h"

struct indexed {
    const char *pattern;
    const void *value;
    unsigned order;
};

struct pattern_index {
    GHashTable *by_last_component; /* of GArray */
    GArray *wild;
    unsigned count;
};

bool pattern_matches(const char *pattern, const char *name)
{
    bool anchored = *pattern == '^';
    pattern += anchored;
    for (const char *rest = name;; rest++) {
        if (glob_matches(pattern, rest))
            return true;
        rest = strchr(rest, '.');
        if (!rest || anchored)
            return false;
    }
}

bool patterns_match(char *const *patterns, const char *name)
{
    for (; patterns && *patterns; patterns++)
        if (pattern_matches(*patterns, name))
            return true;
    return false;
}

struct pattern_index *pattern_index_new(void)
{
    struct pattern_index *index = g_new0(struct pattern_index, 1);
    index->by_last_component =
        g_hash_table_new_full(g_str_hash, g_str_equal, nullptr, (GDestroyNotify)g_array_unref);
    index->wild = ARRAY_OF(struct indexed);
    return index;
}

void pattern_index_free(struct pattern_index *index)
{
    if (!index)
        return;
    g_hash_table_unref(index->by_last_component);
    g_array_unref(index->wild);
    g_free(index);
}

void pattern_index_add(struct pattern_index *index, char *const *patterns, const void *value)
{
    for (; patterns && *patterns; patterns++) {
        const char *last = type_short_name(*patterns);
        GArray *bucket =
            strpbrk(last, "*?") ? index->wild : g_hash_table_lookup(index->by_last_component, last);
        if (!bucket) {
            bucket = ARRAY_OF(struct indexed);
            g_hash_table_insert(index->by_last_component, (gpointer)last, bucket);
        }
        struct indexed entry = {*patterns, value, index->count++};
        g_array_append_val(bucket, entry);
    }
}

static const struct indexed *search(const struct pattern_index *index, const char *name,
                                    GPtrArray *found)
{
    const GArray *buckets[] = {
        index->wild, g_hash_table_lookup(index->by_last_component, type_short_name(name))};
    const struct indexed *last = nullptr;
    for (size_t i = 0; i < G_N_ELEMENTS(buckets) && buckets[i]; i++) {
        FOR_EACH_VALUE (const struct indexed, entry, buckets[i]) {
            if (!pattern_matches(entry->pattern, name))
                continue;
            if (found)
                g_ptr_array_add(found, (gpointer)entry->value);
            if (!last || entry->order > last->order)
                last = entry;
        }
    }
    return last;
}

void pattern_index_find(const struct pattern_index *index, const char *name, GPtrArray *found)
{
    search(index, name, found);
}

const void *pattern_index_last(const struct pattern_index *index, const char *name)
{
    const struct indexed *last = search(index, name, nullptr);
    return last ? last->value : nullptr;
}

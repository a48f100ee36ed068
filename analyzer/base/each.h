/* Typed loops over GLib arrays, and integers as hash keys. */
#pragma once

#include <glib.h>
#include <stdint.h>

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a type and a name

/** Visits the elements of a GPtrArray, which must not be nullptr themselves. It may grow meanwhile.
 */
#define FOR_EACH(type, item, array)                                                                \
    for (guint item##_at = 0, item##_go = 1; item##_go; item##_go = 0)                             \
        for (type * item; item##_at < (array)->len && (item = (array)->pdata[item##_at]);          \
             item##_at++)

/** Visits a pointer to each element of a GArray, which must not grow meanwhile. */
#define FOR_EACH_VALUE(type, item, array)                                                          \
    for (type *item = (type *)(void *)(array)->data,                                               \
              *item##_end = item ? item + (array)->len : item;                                     \
         item != item##_end; item++)

#define ARRAY_OF(type) g_array_new(FALSE, TRUE, sizeof(type))

// NOLINTEND(bugprone-macro-parentheses)

static inline gpointer as_key(uint64_t number)
{
    return (gpointer)(uintptr_t)number;
}

static inline uint64_t from_key(gconstpointer key)
{
    return (uintptr_t)key;
}

static inline void add_once(GPtrArray *array, gconstpointer item)
{
    if (!g_ptr_array_find(array, item, nullptr))
        g_ptr_array_add(array, (gpointer)item);
}

/** Folds @value into @hash. Not for secrets. */
static inline uint64_t hash_mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ (hash >> 29);
}

/** For two plain numbers, which hash_mix() alone would confuse with others of the same XOR. */
static inline uint64_t hash_pair(uint64_t first, uint64_t second)
{
    return hash_mix(hash_mix(0, first), second);
}

static inline guint address_hash(gconstpointer key)
{
    return (guint)hash_mix(0, from_key(key));
}

/** A table keyed by as_key() numbers or by pointers. @free_value may be nullptr. */
static inline GHashTable *address_table_new(GDestroyNotify free_value)
{
    return g_hash_table_new_full(address_hash, nullptr, nullptr, free_value);
}

/** The list of @key in a table that frees its values with g_ptr_array_unref(); made if new. */
static inline GPtrArray *list_at(GHashTable *table, gconstpointer key)
{
    GPtrArray *list = g_hash_table_lookup(table, key);
    if (!list) {
        list = g_ptr_array_new();
        g_hash_table_insert(table, (gpointer)key, list);
    }
    return list;
}

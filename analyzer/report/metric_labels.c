#include "report/metric_labels.h"

#include <string.h>

#include "base/limits.h"

#define HEX_DIGITS G_CSET_DIGITS "abcdefABCDEF"

enum {
    SHORTEST_HASH = 6,
    LONGEST_ORDINAL = 2,
    FIRST_EPHEMERAL_PORT = 32768,
    UUID_LENGTH = 36,
};

/* The length of the UUID or hash that @word starts with, or 0. */
static size_t hash_length(const char *word)
{
    char uuid[UUID_LENGTH + 1];
    g_strlcpy(uuid, word, sizeof uuid);
    if (g_uuid_string_is_valid(uuid))
        return UUID_LENGTH;
    size_t prefix = g_str_has_prefix(word, "0x") ? 2 : 0;
    size_t length = prefix + strspn(word + prefix, HEX_DIGITS);
    bool has_digit = strcspn(word, G_CSET_DIGITS) < length;
    return length >= SHORTEST_HASH && has_digit && !g_ascii_isalnum(word[length]) ? length : 0;
}

void label_append_stable(GString *out, const char *name, bool server)
{
    // NOLINTNEXTLINE(*.ArrayBound): the analyzer does not bound what strspn() returns
    for (const char *at = name; *at && g_utf8_pointer_to_offset(name, at) < MAX_LABEL_CHARS;) {
        bool starts_word = at == name || !g_ascii_isalnum(at[-1]);
        size_t hash = starts_word ? hash_length(at) : 0;
        size_t digits = strspn(at, G_CSET_DIGITS);
        bool port =
            server && starts_word && g_ascii_strtoull(at, nullptr, 10) < FIRST_EPHEMERAL_PORT;
        size_t length = hash ?: digits ?: (size_t)(g_utf8_next_char(at) - at);
        if (hash || (digits > LONGEST_ORDINAL && !port))
            g_string_append_c(out, 'N');
        else
            g_string_append_len(out, at, (gssize)length);
        at += length;
    }
}

static const char *origin_of(const struct pool *pool)
{
    return subject_text(pool->subject, FACT_POOL_ORIGIN) ?: pool->name;
}

GHashTable *labels_of_pools(struct arena *arena, const struct diagnosis *diagnosis)
{
    GHashTable *labels =
        arena_keep(arena, address_table_new(nullptr), (GDestroyNotify)g_hash_table_unref);
    g_autoptr(GHashTable) used = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) siblings = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (const struct pool, pool, diagnosis->pools) {
        uint64_t count = from_key(g_hash_table_lookup(siblings, origin_of(pool)));
        g_hash_table_insert(siblings, (char *)origin_of(pool), as_key(count + 1));
    }
    // The worst pools come first, so they are the last to lose their names.
    FOR_EACH (const struct pool, pool, diagnosis->pools) {
        bool many = from_key(g_hash_table_lookup(siblings, origin_of(pool))) > MAX_LABEL_SIBLINGS;
        const char *role = subject_text(pool->subject, FACT_POOL_ROLE);
        GString *text = g_string_new(nullptr);
        label_append_stable(text, many ? origin_of(pool) : pool->name,
                            g_strcmp0(role, role_names[ROLE_REQUEST]) == 0);
        const char *label = arena_take(arena, text);
        if (g_hash_table_size(used) < MAX_POOL_LABELS)
            g_hash_table_add(used, (char *)label);
        g_hash_table_insert(labels, (gpointer)pool,
                            g_hash_table_contains(used, label) ? (char *)label : (char *)"other");
    }
    return labels;
}

char *label_of_program(const char *program)
{
    GString *label = g_string_new(nullptr);
    label_append_stable(label, program ?: "unknown", false);
    return g_string_free(label, FALSE);
}

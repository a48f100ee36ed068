#include "runtime/hotspot/vm/tables.h"

#include <string.h>

#include "base/each.h"
#include "base/limits.h"
#include "symbols/exports.h"

enum {
    NAME_BYTES = 128,
    KEY_BYTES = 2 * NAME_BYTES + 8,
    MAX_STRIDE = 256,
    BUCKETS = 2048,
};

struct entry {
    uint64_t value;
    remote_addr type_name;
    const char *key;
    guint next; /* with the same bucket: its position plus one, or 0 */
};

struct tables {
    struct memory *memory;
    struct exports exports;
    GStringChunk *keys;
    GArray *entries;
    guint buckets[BUCKETS]; /* a GHashTable would grow ten times, and take a tenth of a short run */
};

static uint64_t exported(const struct tables *tables, const char *prefix, const char *suffix)
{
    g_autofree char *name = g_strconcat("gHotSpotVM", prefix, suffix, nullptr);
    return memory_word(tables->memory, exports_find(&tables->exports, name));
}

static void add(struct tables *tables, const char *key, struct entry entry)
{
    guint *bucket = &tables->buckets[g_str_hash(key) % BUCKETS];
    entry.key = g_string_chunk_insert(tables->keys, key);
    entry.next = *bucket;
    *bucket = g_array_append_val(tables->entries, entry)->len;
}

/* The rows of one table, with the names that they point at already in the cache. */
static GArray *rows_of(struct tables *tables, const char *table, uint64_t name_offset)
{
    GArray *rows = ARRAY_OF(remote_addr);
    g_autoptr(GArray) names = ARRAY_OF(remote_addr);
    uint64_t stride = exported(tables, table, "EntryArrayStride");
    remote_addr row = exported(tables, table, "s");
    for (; stride && stride <= MAX_STRIDE && rows->len < MAX_TABLE_ENTRIES; row += stride) {
        remote_addr name = memory_word(tables->memory, row + name_offset);
        if (!name)
            break;
        g_array_append_val(rows, row);
        g_array_append_val(names, name);
    }
    memory_prefetch(tables->memory, names);
    return rows;
}

/* Returns where the copy ends. */
static char *copy_name(struct tables *tables, remote_addr pointer, char *to)
{
    memory_string(tables->memory, memory_word(tables->memory, pointer), to, NAME_BYTES);
    return to + strlen(to);
}

static void load_fields(struct tables *tables)
{
    uint64_t owner = exported(tables, "StructEntry", "TypeNameOffset");
    uint64_t name = exported(tables, "StructEntry", "FieldNameOffset");
    uint64_t type = exported(tables, "StructEntry", "TypeStringOffset");
    uint64_t is_static = exported(tables, "StructEntry", "IsStaticOffset");
    uint64_t offset = exported(tables, "StructEntry", "OffsetOffset");
    uint64_t address = exported(tables, "StructEntry", "AddressOffset");
    g_autoptr(GArray) rows = rows_of(tables, "Struct", name);
    FOR_EACH_VALUE (remote_addr, row, rows) {
        char key[KEY_BYTES];
        copy_name(tables, *row + name, stpcpy(copy_name(tables, *row + owner, key), "::"));
        uint64_t value = memory_uint(tables->memory, *row + is_static, 4) ? address : offset;
        add(tables, key,
            (struct entry){.value = memory_word(tables->memory, *row + value),
                           .type_name = memory_word(tables->memory, *row + type)});
    }
}

static void load_numbers(struct tables *tables, const char *table, const char *key_prefix,
                         const char *name_suffix, const char *value_suffix, size_t width)
{
    uint64_t name = exported(tables, table, name_suffix);
    uint64_t value = exported(tables, table, value_suffix);
    g_autoptr(GArray) rows = rows_of(tables, table, name);
    FOR_EACH_VALUE (remote_addr, row, rows) {
        char key[KEY_BYTES];
        copy_name(tables, *row + name, stpcpy(key, key_prefix));
        uint64_t number = memory_uint(tables->memory, *row + value, width);
        add(tables, key, (struct entry){.value = width == 4 ? (uint64_t)(int32_t)number : number});
    }
}

struct tables *tables_new(struct memory *memory, remote_addr library, GError **error)
{
    struct exports exports;
    if (!exports_open(&exports, memory, library, error)) {
        g_prefix_error(error, "reading libjvm.so: ");
        return nullptr;
    }
    struct tables *tables = g_new(struct tables, 1);
    *tables =
        (struct tables){memory, exports, g_string_chunk_new(65536),
                        .entries = g_array_sized_new(FALSE, FALSE, sizeof(struct entry), BUCKETS)};
    load_fields(tables);
    if (tables->entries->len == 0) {
        fail(error, ERROR_UNSUPPORTED, "this libjvm.so does not export HotSpot's structure tables");
        tables_free(tables);
        return nullptr;
    }
    load_numbers(tables, "Type", "sizeof ", "EntryTypeNameOffset", "EntrySizeOffset", 8);
    load_numbers(tables, "IntConstant", "", "EntryNameOffset", "EntryValueOffset", 4);
    load_numbers(tables, "LongConstant", "", "EntryNameOffset", "EntryValueOffset", 8);
    return tables;
}

void tables_free(struct tables *tables)
{
    if (!tables)
        return;
    g_array_unref(tables->entries);
    g_string_chunk_free(tables->keys);
    g_free(tables);
}

static const struct entry *find(const struct tables *tables, const char *names)
{
    g_auto(GStrv) keys = g_strsplit(names, "|", -1);
    for (char **key = keys; *key; key++) {
        for (guint position = tables->buckets[g_str_hash(*key) % BUCKETS]; position;) {
            const struct entry *entry = &g_array_index(tables->entries, struct entry, position - 1);
            if (strcmp(entry->key, *key) == 0)
                return entry;
            position = entry->next;
        }
    }
    return nullptr;
}

struct vm_field tables_field(const struct tables *tables, const char *names, unsigned width)
{
    const struct entry *entry = find(tables, names);
    if (!entry)
        return (struct vm_field){};
    char key[KEY_BYTES];
    memory_string(tables->memory, entry->type_name, stpcpy(key, "sizeof "), NAME_BYTES);
    int64_t size = tables_number(tables, key, 0);
    return (struct vm_field){entry->value, (uint8_t)(size >= 1 && size <= 8 ? size : width), true};
}

int64_t tables_number(const struct tables *tables, const char *names, int64_t otherwise)
{
    const struct entry *entry = find(tables, names);
    return entry ? (int64_t)entry->value : otherwise;
}

#include "catalog/entries.h"

#include "base/arena.h"

struct section {
    const struct key *keys;
    size_t entry_size;
};

static bool read_path(struct document *document, const struct node *node, const struct key *,
                      void *slot)
{
    g_autoptr(GError) error = nullptr;
    const char *text = document_text(document, node);
    if (!text)
        return false;
    *(struct path **)slot =
        arena_keep(document->book->arena, path_parse(text, &error), (GDestroyNotify)path_free);
    return !error || document_fail(document, node, "%s", error->message);
}

static bool read_tag(struct document *document, const struct node *node, const struct key *key,
                     void *slot)
{
    struct catalog *catalog = document->book->catalog;
    struct frame_entry *entry = slot;
    if (!read_text(document, node, key, &entry->tag_name))
        return false;
    if (catalog_tag(catalog, entry->tag_name) < 0)
        g_ptr_array_add(catalog->tags, g_strdup(entry->tag_name));
    entry->tag = (unsigned)catalog_tag(catalog, entry->tag_name);
    return entry->tag < MAX_TAGS || document_fail(document, node, "more than %d tags", MAX_TAGS);
}

#define KEY(member, reader) {#member, reader, offsetof(struct ENTRY, member), nullptr, false}
#define NEEDED(name, member, reader) {name, reader, offsetof(struct ENTRY, member), nullptr, true}
#define CHOICE(member, names) {#member, read_choice, offsetof(struct ENTRY, member), names, false}

#define ENTRY frame_entry
static const struct key frame_keys[] = {
    {"tag", read_tag, 0, nullptr, true},
    NEEDED("match", match, read_texts),
    KEY(calls, read_texts),
    KEY(innermost, read_tristate),
    {},
};
#undef ENTRY

#define ENTRY thread_entry
static const char *const size_names[] = {"unknown", "fixed", "unbounded", nullptr};
static const struct key thread_keys[] = {
    NEEDED("match", match, read_texts),
    KEY(kind, read_text),
    KEY(name, read_text),
    KEY(cut, read_text),
    CHOICE(role, role_names),
    CHOICE(size, size_names),
    KEY(usual_max, read_number),
    {"pool", read_tristate, offsetof(struct ENTRY, is_pool), nullptr, false},
    KEY(executor_per_thread, read_tristate),
    KEY(default_name, read_tristate),
    KEY(awaits_exit, read_tristate),
    {},
};
#undef ENTRY

#define ENTRY worker_entry
static const struct key worker_keys[] = {
    NEEDED("class", classes, read_texts),
    NEEDED("pool", pool, read_path),
    KEY(thread, read_path),
    KEY(busy, read_path),
    KEY(task, read_path),
    KEY(completed, read_path),
    KEY(queue, read_path),
    KEY(shut_down, read_path),
    {},
};
#undef ENTRY

#define ENTRY executor_entry
static const struct key executor_keys[] = {
    NEEDED("kind", kind, read_text),
    NEEDED("class", classes, read_texts),
    NEEDED("loop", loop, read_texts),
    KEY(task_local, read_number),
    {"worker", read_nested, offsetof(struct ENTRY, worker), worker_keys, false},
    KEY(core, read_path),
    KEY(max, read_path),
    KEY(keep_alive_ns, read_path),
    KEY(keep_alive_ms, read_path),
    KEY(core_times_out, read_path),
    KEY(completed, read_path),
    KEY(rejected, read_path),
    KEY(running, read_path),
    KEY(queue, read_path),
    KEY(queue_capacity, read_path),
    KEY(policy, read_path),
    KEY(shut_down, read_path),
    CHOICE(growth, growth_names),
    CHOICE(role, role_names),
    {},
};
#undef ENTRY

#define ENTRY queue_entry
static const struct key queue_keys[] = {
    NEEDED("class", classes, read_texts),
    KEY(length, read_path),
    KEY(capacity, read_path),
    KEY(first, read_path),
    KEY(next, read_path),
    KEY(item, read_path),
    KEY(node, read_texts),
    KEY(array, read_path),
    KEY(start, read_path),
    KEY(due_ns, read_path),
    KEY(owner, read_path),
    {},
};
#undef ENTRY

#define ENTRY policy_entry
static const struct key policy_keys[] = {
    NEEDED("class", classes, read_texts),
    {"does", read_choice, offsetof(struct ENTRY, does), policy_names, true},
    {},
};
#undef ENTRY

#define ENTRY resource_entry
static const struct key resource_keys[] = {
    NEEDED("kind", kind, read_text),
    NEEDED("class", classes, read_texts),
    NEEDED("wait", wait, read_texts),
    KEY(name, read_path),
    KEY(size, read_path),
    KEY(items, read_path),
    KEY(leased, read_path),
    KEY(handle, read_path),
    {},
};
#undef ENTRY

#define ENTRY task_entry
static const struct key task_keys[] = {
    NEEDED("class", classes, read_texts),
    NEEDED("runs", runs, read_path),
    KEY(future, read_path),
    KEY(done, read_path),
    {},
};
#undef ENTRY

#define ENTRY wait_entry
static const char *const wait_kind_names[] = {
    [WAIT_LOCK] = "lock",           [WAIT_CLASS_INIT] = "class-init",
    [WAIT_JOIN] = "join",           [WAIT_FUTURE] = "future",
    [WAIT_SIGNAL] = "signal",       [WAIT_QUEUE_SPACE] = "queue-space",
    [WAIT_SEMAPHORE] = "semaphore", nullptr,
};
static const struct key wait_keys[] = {
    NEEDED("match", match, read_texts),
    {"for", read_choice, offsetof(struct ENTRY, kind), wait_kind_names, true},
    NEEDED("object", object, read_path),
    KEY(needs_all, read_path),
    KEY(timeout, read_path),
    KEY(free, read_path),
    {},
};
#undef ENTRY

#define ENTRY thread_local_entry
static const struct key thread_local_keys[] = {
    NEEDED("field", field, read_texts),
    KEY(name, read_text),
    CHOICE(holds, holds_names),
    {},
};
#undef ENTRY

#define ENTRY thread_local_table_entry
static const struct key thread_local_table_keys[] = {
    NEEDED("thread", thread, read_texts),
    NEEDED("values", values, read_path),
    NEEDED("key", key, read_texts),
    NEEDED("index", index, read_path),
    {},
};
#undef ENTRY

#define ENTRY setting_entry
static const struct key setting_keys[] = {
    KEY(runtime, read_texts),
    KEY(kind, read_texts),
    CHOICE(policy, policy_names),
    NEEDED("code", code, read_text),
    {},
};
#undef ENTRY

static bool read_entries(struct document *document, const struct node *node, const struct key *key,
                         void *slot)
{
    const struct section *section = key->detail;
    GPtrArray *list = *(GPtrArray **)slot;
    g_autoptr(GPtrArray) items = document_items(document, node);
    if (!items)
        return false;
    // Of thread entries the first that matches counts, so a user's go in front.
    bool in_front = section->keys == thread_keys && !document->built_in;
    FOR_EACH (const struct node, item, items) {
        void *entry = g_malloc0(section->entry_size);
        g_ptr_array_insert(list, in_front ? (gint)item_at : -1, entry);
        if (!document_read(document, item, section->keys, entry))
            return false;
    }
    return true;
}

static bool read_patterns(struct document *document, const struct node *node, const struct key *key,
                          void *slot)
{
    char **patterns = nullptr;
    if (!read_texts(document, node, key, &patterns))
        return false;
    for (; *patterns; patterns++)
        g_ptr_array_add(*(GPtrArray **)slot, g_strdup(*patterns));
    return true;
}

static bool read_libraries(struct document *document, const struct node *node,
                           const struct key *key, void *slot)
{
    char **prefixes = nullptr;
    if (!read_texts(document, node, key, &prefixes))
        return false;
    for (; *prefixes; prefixes++)
        catalog_add_library(slot, *prefixes);
    return true;
}

#define SECTION(member, keys, entry)                                                               \
    {#member, read_entries, offsetof(struct catalog, member),                                      \
     &(const struct section){keys, sizeof(struct entry)}, false}

#define ENTRY catalog
static const struct key file_keys[] = {
    {"libraries", read_libraries, 0, nullptr, false},
    SECTION(frames, frame_keys, frame_entry),
    SECTION(native_frames, frame_keys, frame_entry),
    KEY(native_libraries, read_patterns),
    SECTION(threads, thread_keys, thread_entry),
    SECTION(executors, executor_keys, executor_entry),
    SECTION(queues, queue_keys, queue_entry),
    SECTION(policies, policy_keys, policy_entry),
    SECTION(resources, resource_keys, resource_entry),
    SECTION(tasks, task_keys, task_entry),
    SECTION(waits, wait_keys, wait_entry),
    SECTION(thread_locals, thread_local_keys, thread_local_entry),
    SECTION(thread_local_tables, thread_local_table_keys, thread_local_table_entry),
    SECTION(settings, setting_keys, setting_entry),
    KEY(task_wrappers, read_patterns),
    KEY(shared_types, read_patterns),
    KEY(text_types, read_patterns),
    {.name = "rules"},
    {.name = "ignore"},
    {},
};
#undef ENTRY

bool entries_read(struct document *document, const struct node *root)
{
    return document_read(document, root, file_keys, document->book->catalog);
}

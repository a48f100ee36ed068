#include "model/catalog.h"

#include <string.h>

#include "base/glob.h"

static const char *const built_in_tags[BUILT_IN_TAGS] = {
    [TAG_IDLE] = "idle",
    [TAG_QUEUE_TAKE] = "queue-take",
    [TAG_ACCEPTOR] = "acceptor",
    [TAG_SELECTOR] = "selector",
    [TAG_RESERVED] = "reserved",
    [TAG_FUTURE_WAIT] = "future-wait",
    [TAG_REMOTE_WAIT] = "remote-wait",
    [TAG_CONNECTION_WAIT] = "connection-wait",
    [TAG_LOCK_WAIT] = "lock-wait",
    [TAG_IO] = "io",
    [TAG_EVENT_LOOP] = "event-loop",
    [TAG_REQUEST] = "request",
    [TAG_CALLER_RUNS] = "caller-runs",
    [TAG_REJECTING] = "rejecting",
    [TAG_EXPECTED_WAIT] = "expected-wait",
    [TAG_NO_FREE_WORKER] = "no-free-worker",
    [TAG_TASK_HOOK] = "task-hook",
    [TAG_EXIT_HOOKS] = "exit-hooks",
    [TAG_EXIT_WAIT] = "exit-wait",
    [TAG_FRAGILE_MAP] = "fragile-map",
    [TAG_PLUMBING] = "plumbing",
    [TAG_SLEEP] = "sleep",
    [TAG_CARRYING] = "carrying",
    [TAG_PARKED] = "parked",
    [TAG_DISPATCHER] = "dispatcher",
    [TAG_INLINES_TASK] = "inlines-task",
    [TAG_TASK_WAIT] = "task-wait",
    [TAG_RUNS_TASK] = "runs-task",
    [TAG_PACING] = "pacing",
    [TAG_BOXED_CALL] = "boxed-call",
    [TAG_PERIODIC] = "periodic",
};

const char *const holds_names[] = {"other", "request", "cache", nullptr};

#define CATALOG_LISTS(catalog)                                                                     \
    {&(catalog)->tags,          &(catalog)->frames,        &(catalog)->threads,                    \
     &(catalog)->executors,     &(catalog)->queues,        &(catalog)->policies,                   \
     &(catalog)->resources,     &(catalog)->thread_locals, &(catalog)->thread_local_tables,        \
     &(catalog)->task_wrappers, &(catalog)->shared_types,  &(catalog)->text_types,                 \
     &(catalog)->settings,      &(catalog)->tasks,         &(catalog)->waits,                      \
     &(catalog)->library_globs, &(catalog)->native_frames, &(catalog)->native_libraries}

struct catalog *catalog_new(void)
{
    struct catalog *catalog = g_new0(struct catalog, 1);
    GPtrArray **lists[] = CATALOG_LISTS(catalog);
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        *lists[i] = g_ptr_array_new_with_free_func(g_free);
    catalog->libraries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    for (size_t i = 0; i < BUILT_IN_TAGS; i++)
        g_ptr_array_add(catalog->tags, g_strdup(built_in_tags[i]));
    return catalog;
}

void catalog_free(struct catalog *catalog)
{
    if (!catalog)
        return;
    GPtrArray **lists[] = CATALOG_LISTS(catalog);
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_ptr_array_unref(*lists[i]);
    g_hash_table_unref(catalog->libraries);
    g_free(catalog);
}

int catalog_tag(const struct catalog *catalog, const char *name)
{
    guint tag = 0;
    return g_ptr_array_find_with_equal_func(catalog->tags, name, g_str_equal, &tag) ? (int)tag : -1;
}

void catalog_add_library(struct catalog *catalog, const char *prefix)
{
    if (g_str_has_suffix(prefix, ".") && !strpbrk(prefix, "*?"))
        g_hash_table_add(catalog->libraries, g_strdup(prefix));
    else
        g_ptr_array_add(catalog->library_globs, g_strconcat(prefix, "*", nullptr));
}

static bool has_library_glob(const struct catalog *catalog, const char *name)
{
    FOR_EACH (const char, glob, catalog->library_globs)
        if (glob_matches(glob, name))
            return true;
    return false;
}

bool catalog_is_native_library(const struct catalog *catalog, const char *name)
{
    FOR_EACH (const char, glob, catalog->native_libraries)
        if (glob_matches(glob, name))
            return true;
    return has_library_glob(catalog, name);
}

bool catalog_is_library_frame(const struct catalog *catalog, const struct frame *frame)
{
    if (frame->module)
        return catalog_is_native_library(catalog, frame->module) ||
               catalog_is_native_library(catalog, frame->function);
    return catalog_is_library(catalog, frame->qualified) ||
           (frame->file && strchr(frame->file, '/') && has_library_glob(catalog, frame->file));
}

/* A one-word package such as "java." counts only at the start: com.acme.java.Shop is no library. */
bool catalog_is_library(const struct catalog *catalog, const char *name)
{
    g_autofree char *copy = g_strdup(name);
    for (char *start = copy, *first_dot; (first_dot = strchr(start, '.')); start = first_dot + 1) {
        char *dot = start == copy ? first_dot : strchr(first_dot + 1, '.');
        for (; dot; dot = strchr(dot + 1, '.')) {
            char kept = dot[1];
            dot[1] = '\0';
            bool listed = g_hash_table_contains(catalog->libraries, start);
            dot[1] = kept;
            if (listed)
                return true;
        }
    }
    return has_library_glob(catalog, name);
}

bool catalog_lists(const GPtrArray *patterns, const char *name)
{
    FOR_EACH (const char, pattern, patterns)
        if (pattern_matches(pattern, name))
            return true;
    return false;
}

const struct thread_entry *catalog_thread(const struct catalog *catalog, const char *name)
{
    FOR_EACH (const struct thread_entry, entry, catalog->threads)
        for (char **glob = entry->match; *glob; glob++)
            if (glob_matches(*glob, name))
                return entry;
    return nullptr;
}

const struct thread_local_entry *catalog_thread_local(const struct catalog *catalog,
                                                      const char *field)
{
    const struct thread_local_entry *found = nullptr;
    FOR_EACH (const struct thread_local_entry, entry, catalog->thread_locals)
        if (field && patterns_match(entry->field, field))
            found = entry;
    return found;
}

#include "runtime/cpython/cpython.h"

#include <string.h>

#include "base/text.h"
#include "runtime/cpython/locate.h"
#include "runtime/cpython/relations.h"
#include "runtime/cpython/turnover.h"

bool cpython_detect(struct target *target)
{
    struct location location;
    return locate_python(target, &location);
}

static void index_catalog(struct cpython *python)
{
    python->loops = pattern_index_new();
    python->waits = pattern_index_new();
    python->resources = pattern_index_new();
    FOR_EACH (const struct executor_entry, entry, python->catalog->executors)
        pattern_index_add(python->loops, entry->loop, entry);
    FOR_EACH (const struct wait_entry, entry, python->catalog->waits)
        pattern_index_add(python->waits, entry->match, entry);
    FOR_EACH (const struct resource_entry, entry, python->catalog->resources)
        pattern_index_add(python->resources, entry->wait, entry);
}

/* The script's name says more than the interpreter's. Its arguments are application data. */
static const char *program_of(struct cpython *python)
{
    struct objects *objects = python->heap;
    remote_addr interpreter =
        word_of(objects, python->runtime, python->layout.runtime_interpreters);
    remote_addr main = python_module(objects, interpreter, "__main__");
    g_autofree char *path = text_read(objects, dict_get(objects, main, "__file__"))
                                ?: target_executable(python->target);
    if (!path)
        return nullptr;
    if (g_str_has_suffix(path, "/__main__.py"))
        *strrchr(path, '/') = '\0';
    g_autofree char *name = g_path_get_basename(path);
    return names_take(python->names, text_sanitise(name, strlen(name)));
}

struct cpython *cpython_open(struct target *target, const struct catalog *catalog,
                             struct names *names, GError **error)
{
    struct location location;
    struct layout layout;
    locate_python(target, &location);
    if (!locate_layout(target, &location, &layout, error))
        return nullptr;
    struct cpython *python = g_new0(struct cpython, 1);
    python->target = target;
    python->catalog = catalog;
    python->names = names;
    python->layout = layout;
    python->runtime = location.runtime;
    python->version = names_take(names, version_text(location.version));
    python->lock = (pthread_mutex_t)PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;
    python->salt = g_random_int();
    python->heap = objects_new(target, &python->layout);
    python->glimpse = objects_new(target, &python->layout);
    python->codes = codes_new(names);
    python->threads = address_table_new(python_thread_free);
    python->states = ARRAY_OF(remote_addr);
    python->turnover = turnover_new();
    python->local_names = address_table_new(nullptr);
    python->program = program_of(python);
    index_catalog(python);
    return python;
}

void cpython_free(struct cpython *python)
{
    if (!python)
        return;
    pattern_index_free(python->resources);
    pattern_index_free(python->waits);
    pattern_index_free(python->loops);
    g_hash_table_unref(python->local_names);
    turnover_free(python->turnover);
    g_hash_table_unref(python->threads);
    g_array_unref(python->states);
    codes_free(python->codes);
    objects_free(python->glimpse);
    objects_free(python->heap);
    g_free(python);
}

static void read_relations(struct python_reading *reading)
{
    g_autoptr(GPtrArray) pools = g_ptr_array_new_with_free_func(python_pool_free);
    g_autoptr(GHashTable) pool_by_key = address_table_new(nullptr);
    g_autoptr(GHashTable) waits = address_table_new(nullptr);
    g_autoptr(GHashTable) awaited = address_table_new((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) missing = address_table_new(nullptr);
    struct relations relations = {
        reading, reading->python->heap, pools, pool_by_key, waits, awaited, missing};
    python_find_executors(&relations);
    python_find_waits(&relations);
    if (!reading->plan->diagnose)
        return;
    turnover_next_sample(reading->python->turnover);
    python_read_tasks(&relations);
    python_read_locals(reading);
}

static const char *why_incomplete(const struct snapshot *snapshot)
{
    unsigned unread = 0;
    FOR_EACH (const struct thread, thread, snapshot->threads)
        unread += thread->stack->end == STACK_BROKEN;
    return unread > snapshot->threads->len / 2 ? "most of the stacks could not be read" : nullptr;
}

static void note_strangers(struct cpython *python, struct snapshot *snapshot)
{
    unsigned count = 0;
    FOR_EACH (const struct thread, thread, snapshot->threads)
        count += thread->internal;
    if (count > 0)
        g_ptr_array_add(
            snapshot->notes,
            (gpointer)names_take(
                python->names,
                g_strdup_printf("%u of its threads %s outside Python; --native reads those too",
                                count, count == 1 ? "runs" : "run")));
}

struct snapshot *cpython_sample(struct cpython *python, const struct plan *plan, GError **error)
{
    g_autoptr(Snapshot) snapshot = snapshot_new();
    g_autoptr(GArray) interpreters = ARRAY_OF(remote_addr);
    g_autoptr(GPtrArray) threads = g_ptr_array_new();
    g_autoptr(GHashTable) by_ident = address_table_new(nullptr);
    g_autoptr(GError) failure = nullptr;
    struct python_reading reading = {python, plan, snapshot, interpreters, threads, by_ident};
    snapshot->runtime = "cpython";
    snapshot->product = names_string(
        python->names, python->layout.free_threaded ? "free-threaded CPython" : "CPython");
    snapshot->program = python->program;
    snapshot->version = python->version;
    objects_forget(python->heap);
    objects_forget(python->glimpse);
    codes_forget(python->codes);
    if (python_read_threads(&reading, &failure))
        read_relations(&reading);
    if (plan->frugal) {
        memory_release(python->heap->memory);
        memory_release(python->glimpse->memory);
    }
    if (!target_check_alive(python->target, error))
        return nullptr;
    if (failure) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return nullptr;
    }
    if (!plan->native)
        note_strangers(python, snapshot);
    snapshot->incomplete = snapshot->incomplete ?: why_incomplete(snapshot);
    return g_steal_pointer(&snapshot);
}

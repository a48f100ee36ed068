#include "formats/dump/origin.h"

#include <string.h>

/* Fewer threads than this say nothing by their ids. */
enum {
    TELLING_THREADS = 4
};
/* A thread that is renamed for each task mostly keeps this much. */
enum {
    STEM_BYTES = 4
};

struct origin {
    const char *runtime; /* nullptr before the first dump */
    const char *version;
    int pid;
    uint64_t identity;
    GHashTable *thread_names; /* by id, of the latest dump */
};

struct origin *origin_new(void)
{
    struct origin *origin = g_new0(struct origin, 1);
    origin->thread_names = address_table_new(nullptr);
    return origin;
}

void origin_free(struct origin *origin)
{
    if (!origin)
        return;
    g_hash_table_unref(origin->thread_names);
    g_free(origin);
}

static bool versions_differ(const char *one, const char *other)
{
    return one && other && !g_str_has_prefix(one, other) && !g_str_has_prefix(other, one);
}

/** Threads come, go and are renamed, but not nearly all of them at once. */
static bool threads_differ(const struct origin *origin, const struct dump *dump)
{
    unsigned same = 0;
    unsigned renamed = 0;
    FOR_EACH (struct thread, thread, dump->snapshot->threads) {
        const char *name = g_hash_table_lookup(origin->thread_names, as_key(thread->id));
        if (name && (name == thread->name || !*name || !*thread->name))
            same++;
        else if (name && strncmp(name, thread->name, STEM_BYTES) != 0)
            renamed++;
    }
    if (same + renamed > 0)
        return renamed >= TELLING_THREADS && renamed * 4 > same;
    return !dump->snapshot->incomplete && dump->snapshot->threads->len >= TELLING_THREADS &&
           g_hash_table_size(origin->thread_names) >= TELLING_THREADS;
}

const char *origin_contradiction(const struct origin *origin, const struct dump *dump)
{
    const struct snapshot *snapshot = dump->snapshot;
    if (!origin->runtime)
        return nullptr;
    if (strcmp(origin->runtime, snapshot->runtime) != 0)
        return "their runtimes differ";
    if (origin->pid && snapshot->pid && origin->pid != snapshot->pid)
        return "their pids differ";
    if (origin->identity && dump->identity)
        return origin->identity == dump->identity ? nullptr : "they are of different runs of a JVM";
    if (versions_differ(origin->version, snapshot->version))
        return "their versions differ";
    return threads_differ(origin, dump) ? "their threads differ" : nullptr;
}

void origin_learn(struct origin *origin, const struct dump *dump)
{
    const struct snapshot *snapshot = dump->snapshot;
    origin->runtime = snapshot->runtime;
    origin->version = snapshot->version ?: origin->version;
    origin->pid = snapshot->pid ?: origin->pid;
    origin->identity = dump->identity ?: origin->identity;
    if (snapshot->incomplete && g_hash_table_size(origin->thread_names) > 0)
        return;
    g_hash_table_remove_all(origin->thread_names);
    FOR_EACH (struct thread, thread, snapshot->threads)
        g_hash_table_insert(origin->thread_names, as_key(thread->id), (gpointer)thread->name);
}

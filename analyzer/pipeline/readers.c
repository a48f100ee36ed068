#include "pipeline/readers.h"

#include "runtime/hotspot/hotspot.h"

struct runtime {
    bool (*detect)(struct target *target);
    void *(*open)(struct target *target, const struct source_setup *setup, GError **error);
    struct snapshot *(*sample)(void *state, const struct plan *plan, GError **error);
    void (*free)(void *state);
};

/* Adapts the typed functions NAME_open, NAME_sample and NAME_free to struct runtime. */
#define ADAPT(name)                                                                                \
    static void *open_##name(struct target *target, const struct source_setup *setup,              \
                             GError **error)                                                       \
    {                                                                                              \
        return name##_open(target, setup->catalog, setup->names, error);                           \
    }                                                                                              \
    static struct snapshot *sample_##name(void *state, const struct plan *plan, GError **error)    \
    {                                                                                              \
        return name##_sample(state, plan, error);                                                  \
    }                                                                                              \
    static void free_##name(void *state)                                                           \
    {                                                                                              \
        name##_free(state);                                                                        \
    }

ADAPT(hotspot)

static const struct runtime runtimes[] = {
    {hotspot_detect, open_hotspot, sample_hotspot, free_hotspot},
};

struct reader {
    const struct runtime *runtime;
    void *state;
};

struct reader *reader_open(struct target *target, const struct source_setup *setup, GError **error)
{
    if (target_denied(target)) {
        fail(error, ERROR_ACCESS, "%s", target_denied(target));
        return NULL;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(runtimes); i++) {
        if (!runtimes[i].detect(target))
            continue;
        struct reader reader = {&runtimes[i], runtimes[i].open(target, setup, error)};
        return reader.state ? g_memdup2(&reader, sizeof reader) : NULL;
    }
    fail(error, ERROR_UNSUPPORTED, "pid %d runs no runtime that can be read", target_pid(target));
    return NULL;
}

void reader_free(struct reader *reader)
{
    if (reader)
        reader->runtime->free(reader->state);
    g_free(reader);
}

struct snapshot *reader_sample(struct reader *reader, const struct plan *plan, GError **error)
{
    return reader->runtime->sample(reader->state, plan, error);
}

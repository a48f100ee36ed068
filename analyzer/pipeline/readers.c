#include "pipeline/readers.h"

#include "pipeline/native_merge.h"
#include "runtime/cpython/cpython.h"
#include "runtime/hotspot/hotspot.h"
#include "runtime/native/native.h"

struct runtime {
    const char *name;
    bool (*detect)(struct target *target);
    void *(*open)(struct target *target, const struct source_setup *setup, GError **error);
    struct snapshot *(*sample)(void *state, const struct plan *plan, GError **error);
    void (*free)(void *state);
    bool generates_code;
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
ADAPT(cpython)

static const struct runtime runtimes[] = {
    {"hotspot", hotspot_detect, open_hotspot, sample_hotspot, free_hotspot, true},
    {"cpython", cpython_detect, open_cpython, sample_cpython, free_cpython, false},
};

struct reader {
    struct target *target;
    const struct source_setup *setup;
    const struct runtime *runtime; /* nullptr if the process is read as machine code alone */
    void *state;
    uint64_t incarnation;
    struct native *native;      /* nullptr until it is needed */
    const char *runtime_fault;  /* why a runtime that is there could not be read */
    const char *unread_runtime; /* its name */
    bool generates_code;
};

static void choose_runtime(struct reader *reader)
{
    struct target *target = reader->target;
    for (size_t i = 0; i < G_N_ELEMENTS(runtimes) && !target_denied(target); i++) {
        if (!runtimes[i].detect(target))
            continue;
        g_autoptr(GError) fault = nullptr;
        reader->state = runtimes[i].open(target, reader->setup, &fault);
        reader->runtime = reader->state ? &runtimes[i] : nullptr;
        reader->runtime_fault =
            fault ? names_string(reader->setup->names, fault->message) : nullptr;
        reader->unread_runtime = runtimes[i].name;
        reader->generates_code = runtimes[i].generates_code;
        break;
    }
    if (!reader->unread_runtime && openj9_detect(target)) {
        reader->runtime_fault =
            "OpenJ9 shows only its threads' names from outside. `kill -3 PID` makes it "
            "write a javacore to its working directory: give poolscope that file";
        reader->unread_runtime = "openj9";
        reader->generates_code = true;
    }
}

struct reader *reader_open(struct target *target, const struct source_setup *setup, GError **error)
{
    struct reader reader = {target, setup, .incarnation = target_incarnation(target)};
    choose_runtime(&reader);
    if (!reader.state && !target_check_alive(target, error))
        return nullptr;
    return g_memdup2(&reader, sizeof reader);
}

static void reader_clear(struct reader *reader)
{
    if (reader->runtime)
        reader->runtime->free(reader->state);
    native_free(reader->native);
    *reader = (struct reader){.target = reader->target, .setup = reader->setup};
}

void reader_free(struct reader *reader)
{
    if (reader)
        reader_clear(reader);
    g_free(reader);
}

void reader_follow(struct reader *reader)
{
    uint64_t incarnation = target_incarnation(reader->target);
    bool generated_code = reader->generates_code;
    if (incarnation && incarnation != reader->incarnation) {
        reader_clear(reader);
        reader->incarnation = incarnation;
    }
    if (reader->runtime)
        return;
    target_forget_mappings(reader->target);
    choose_runtime(reader);
    if (reader->generates_code != generated_code)
        g_clear_pointer(&reader->native, native_free);
}

static struct snapshot *sample_native(struct reader *reader, const struct plan *plan,
                                      GError **error)
{
    if (!reader->native) {
        reader->native = native_open(reader->target, reader->setup->catalog, reader->setup->names);
        if (reader->generates_code)
            native_stop_at_generated_code(reader->native);
    }
    return native_sample(reader->native, plan, error);
}

static struct snapshot *sample_merged(struct reader *reader, const struct plan *plan,
                                      GError **error)
{
    struct plan stacks_only = *plan;
    stacks_only.diagnose = false;
    g_autoptr(Snapshot) before = sample_native(reader, &stacks_only, error);
    g_autoptr(Snapshot) snapshot =
        before ? reader->runtime->sample(reader->state, plan, error) : nullptr;
    g_autoptr(Snapshot) after = snapshot ? sample_native(reader, &stacks_only, error) : nullptr;
    if (!after)
        return nullptr;
    native_merge(snapshot, before, after, reader->setup->names);
    return g_steal_pointer(&snapshot);
}

struct snapshot *reader_sample(struct reader *reader, const struct plan *plan, GError **error)
{
    if (reader->runtime)
        return plan->native ? sample_merged(reader, plan, error)
                            : reader->runtime->sample(reader->state, plan, error);
    struct snapshot *snapshot = sample_native(reader, plan, error);
    if (snapshot && reader->runtime_fault) {
        snapshot->runtime = reader->unread_runtime;
        snapshot->incomplete = snapshot->executors_unread = reader->runtime_fault;
    }
    return snapshot;
}

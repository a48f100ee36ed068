#include "jvm_probe.h"

struct jvm_probe *jvm_probe_new(struct program *program)
{
    g_autoptr(GError) error = nullptr;
    struct jvm_probe *probe = g_new0(struct jvm_probe, 1);
    probe->program = program;
    probe->plan = (struct plan){.diagnose = true, .running_wait_ns = 2 * NS_PER_S};
    probe->names = names_new();
    probe->book = rulebook_load(&(struct rulebook_request){.catalog_only = true}, &error);
    probe->target = probe->book ? target_open(program->pid, &error) : nullptr;
    if (probe->target && hotspot_detect(probe->target))
        probe->hotspot = hotspot_open(probe->target, probe->book->catalog, probe->names, &error);
    if (!probe->hotspot)
        fail_msg("%s: %s", program->command, error ? error->message : "not a HotSpot JVM");
    jvm_probe_sample(probe);
    return probe;
}

void jvm_probe_free(struct jvm_probe *probe)
{
    snapshot_free(probe->snapshot);
    hotspot_free(probe->hotspot);
    target_free(probe->target);
    rulebook_free(probe->book);
    names_free(probe->names);
    program_stop(probe->program);
    g_free(probe);
}

const struct snapshot *jvm_probe_sample(struct jvm_probe *probe)
{
    g_autoptr(GError) error = nullptr;
    snapshot_free(probe->snapshot);
    probe->snapshot = hotspot_sample(probe->hotspot, &probe->plan, &error);
    if (!probe->snapshot)
        fail_msg("%s: %s", probe->program->command, error->message);
    return probe->snapshot;
}

const struct thread *jvm_probe_thread(const struct jvm_probe *probe, const char *glob)
{
    FOR_EACH (const struct thread, thread, probe->snapshot->threads)
        if (g_pattern_match_simple(glob, thread->name))
            return thread;
    fail_msg("%s has no thread %s (%s)", probe->program->command, glob,
             probe->snapshot->incomplete ? probe->snapshot->incomplete : "complete sample");
}

bool thread_is_in(const struct thread *thread, const char *glob)
{
    for (unsigned i = 0; i < thread->stack->depth; i++)
        if (g_pattern_match_simple(glob, thread->stack->frames[i]->function))
            return true;
    return false;
}

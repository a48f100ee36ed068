/* A live process or a core as a source: its runtime's reading, and what the kernel adds. */
#include <string.h>

#include "base/clock.h"
#include "base/text.h"
#include "pipeline/connections.h"
#include "pipeline/readers.h"
#include "pipeline/stillness.h"
#include "target/capacity.h"
#include "target/core.h"
#include "target/mappings.h"
#include "target/tasks.h"

enum {
    MOST_READS = 4,
};

struct process_source {
    struct source source;
    const struct source_setup *setup;
    struct target *target;
    struct reader *reader;
    struct stillness *stillness;
    unsigned samples;
    bool last_was_whole;
};

static void describe_core(struct process_source *process, struct snapshot *snapshot)
{
    int fatal_tid = 0;
    snapshot->fatal_signal = target_fatal_signal(process->target, &fatal_tid);
    snapshot->incomplete = target_incomplete(process->target) ?: snapshot->incomplete;
    FOR_EACH (struct thread, thread, snapshot->threads) {
        thread->still = true;
        if (snapshot->fatal_signal && thread->tid == fatal_tid && !thread->is_virtual)
            snapshot->fatal_thread = thread;
    }
}

static void describe_live(struct process_source *process, const struct plan *plan,
                          struct snapshot *snapshot)
{
    snapshot->wall_time_ns = g_get_real_time() * NS_PER_US;
    snapshot->halted = process_halted(process->target);
    // A native stack says less of a wait than a runtime's does, so its peer is always looked up.
    if (plan->diagnose || strcmp(snapshot->runtime, "native") == 0)
        connections_add(process->target, process->setup->names, snapshot);
    if (!plan->diagnose)
        return;
    struct target_capacity found = target_capacity(process->target);
    snapshot->capacity =
        (struct capacity){found.affinity_cores,    found.quota_millicores, found.throttled_ns,
                          found.free_memory_bytes, found.free_descriptors, found.free_pids};
}

/* Reads again where that may give a whole sample, or turn a first sight of a cycle into proof. */
static struct snapshot *read_live(struct process_source *process, const struct plan *plan,
                                  GError **error)
{
    if (process->samples > 0)
        reader_follow(process->reader);
    for (unsigned reads = 1;; reads++) {
        stillness_begin(process->stillness);
        struct snapshot *snapshot = reader_sample(process->reader, plan, error);
        target_release_mappings(process->target);
        if (!snapshot)
            return nullptr;
        snapshot->time_ns = clock_now_ns();
        bool blurred = plan->diagnose && stillness_end(process->stillness, snapshot, !plan->once);
        bool again =
            (blurred && process->samples == 0) || (snapshot->incomplete && process->last_was_whole);
        if (!again || reads == MOST_READS) {
            process->last_was_whole = !snapshot->incomplete;
            return snapshot;
        }
        snapshot_free(snapshot);
    }
}

static bool process_next(struct source *source, const struct plan *plan, struct snapshot **out,
                         GError **error)
{
    struct process_source *process = (struct process_source *)source;
    struct names *names = process->setup->names;
    bool live = source->kind == SOURCE_LIVE;
    *out = nullptr;
    if (!live && process->samples > 0)
        return true;
    struct snapshot *snapshot =
        live ? read_live(process, plan, error) : reader_sample(process->reader, plan, error);
    if (!snapshot)
        return false;
    process->samples++;
    snapshot->pid = target_pid(process->target);
    if (live)
        describe_live(process, plan, snapshot);
    else
        describe_core(process, snapshot);
    g_autoptr(GPtrArray) notes = target_notes(process->target);
    FOR_EACH (const char, note, notes)
        add_once(snapshot->notes, names_string(names, note));
    *out = snapshot;
    return true;
}

static void process_free(struct source *source)
{
    struct process_source *process = (struct process_source *)source;
    stillness_free(process->stillness);
    reader_free(process->reader);
    target_free(process->target);
    g_free(process);
}

struct source *process_source_new(struct target *target, enum source_kind kind,
                                  const struct source_setup *setup, GError **error)
{
    static const struct source_ops ops = {.next = process_next, .free = process_free};
    struct process_source *process = g_new(struct process_source, 1);
    target_hold_mappings(target);
    *process = (struct process_source){.source = {&ops, kind},
                                       .setup = setup,
                                       .target = target,
                                       .reader = reader_open(target, setup, error),
                                       .stillness = stillness_new(target),
                                       .last_was_whole = true};
    if (process->reader)
        return &process->source;
    process_free(&process->source);
    return nullptr;
}

#include "analysis/classify.h"
#include "analysis/state.h"

#define MEMOS(analysis)                                                                            \
    {(analysis)->threads,   (analysis)->pools,  (analysis)->pool_names, (analysis)->proofs,        \
     (analysis)->listeners, (analysis)->values, (analysis)->locals,     (analysis)->local_kinds}

static void pool_track_clear(void *pointer)
{
    g_array_unref(((struct pool_track *)pointer)->points);
}

struct analysis *analysis_new(const struct catalog *catalog, int64_t horizon_ns)
{
    struct analysis *analysis = g_new(struct analysis, 1);
    *analysis = (struct analysis){
        .catalog = catalog,
        .classifier = classifier_new(catalog),
        .horizon_ns = horizon_ns,
        .threads = memo_new(sizeof(struct thread_track), nullptr),
        .pools = memo_new(sizeof(struct pool_track), pool_track_clear),
        .pool_names = memo_new(sizeof(uint64_t), nullptr),
        .proofs = memo_new(0, nullptr),
        .listeners = memo_new(sizeof(struct listener_track), nullptr),
        .values = memo_new(sizeof(struct value_track), nullptr),
        .locals = memo_new(sizeof(struct local_track), nullptr),
        .local_kinds = memo_new(sizeof(struct local_kind), nullptr),
        .process_points = ARRAY_OF(struct process_point),
    };
    return analysis;
}

void analysis_free(struct analysis *analysis)
{
    if (!analysis)
        return;
    struct memo *memos[] = MEMOS(analysis);
    for (size_t i = 0; i < G_N_ELEMENTS(memos); i++)
        memo_free(memos[i]);
    g_array_unref(analysis->process_points);
    classifier_free(analysis->classifier);
    g_free(analysis);
}

/* Time here starts at 0 and never runs back, whatever the source's clock does. */
static void advance_time(struct analysis *analysis, const struct snapshot *snapshot)
{
    bool dated =
        analysis->samples > 0 && snapshot->time_ns != UNKNOWN && analysis->source_ns != UNKNOWN;
    analysis->interval_ns = dated ? MAX(snapshot->time_ns - analysis->source_ns, 0) : 0;
    analysis->source_ns = snapshot->time_ns;
    analysis->now_ns += analysis->interval_ns;
    analysis->samples++;
    analysis->no_time = nullptr;
    if (snapshot->halted)
        analysis->no_time = "the process does not run";
    else if (analysis->samples == 1)
        analysis->no_time = "one sample shows no change over time";
    else if (analysis->interval_ns == 0)
        analysis->no_time = "the samples have no times that tell them apart";
}

struct diagnosis *analysis_group(struct analysis *analysis, struct snapshot *snapshot)
{
    struct diagnosis *diagnosis = diagnosis_new(snapshot, analysis->catalog);
    advance_time(analysis, snapshot);
    diagnosis->samples = analysis->samples;
    diagnosis->elapsed_ns = analysis->now_ns;
    classify_members(analysis->classifier, diagnosis);
    pools_group(analysis, diagnosis);
    return diagnosis;
}

void analysis_derive(struct analysis *analysis, struct diagnosis *diagnosis)
{
    diagnosis->unread[SCOPE_GROUP] = diagnosis->snapshot->waits_unread;
    diagnosis->unread[SCOPE_LOCAL] = diagnosis->snapshot->locals_unread;
    motion_derive(analysis, diagnosis);
    cycles_derive(analysis, diagnosis);
    convoys_derive(diagnosis);
    pool_facts_derive(diagnosis);
    census_derive(diagnosis);
    FOR_EACH (struct pool, pool, diagnosis->pools)
        rates_derive(analysis, pool, diagnosis->snapshot);
    resources_derive(analysis, diagnosis);
    locals_derive(analysis, diagnosis);
    failures_derive(diagnosis);
    thread_facts_derive(analysis, diagnosis);
    process_facts_derive(analysis, diagnosis);
    struct memo *memos[] = MEMOS(analysis);
    for (size_t i = 0; i < G_N_ELEMENTS(memos); i++)
        memo_end_sample(memos[i]);
}

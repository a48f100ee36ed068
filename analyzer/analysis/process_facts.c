/* The one subject that stands for the whole process. */
#include <math.h>

#include "analysis/state.h"
#include "base/clock.h"

static void set_trends(struct analysis *analysis, struct subject *subject,
                       const struct snapshot *snapshot)
{
    struct process_point now = {analysis->now_ns, snapshot->gc_ns, snapshot->gc_count,
                                snapshot->capacity.throttled_ns};
    if (analysis->no_time)
        g_array_set_size(analysis->process_points, 0);
    series_append(analysis->process_points, &now, analysis->horizon_ns);
    const struct process_point *first =
        &g_array_index(analysis->process_points, struct process_point, 0);
    double span_ns = (double)(now.time_ns - first->time_ns);
    const char *no_gc = analysis->no_time ?: "the source shows no collector's counters";
    double gc_ratio = ratio_of(number_of(now.gc_ns) - number_of(first->gc_ns), span_ns);
    // A pause is counted when it ends, so it can have begun before the first sample.
    set_number(subject, FACT_PROCESS_GC_RATIO, gc_ratio > 1 ? 1 : gc_ratio, no_gc);
    set_number(subject, FACT_PROCESS_GC_PER_S,
               ratio_of(number_of(now.gc_count) - number_of(first->gc_count), span_ns / NS_PER_S),
               no_gc);
    double throttled_ns = snapshot->capacity.quota_millicores == UNLIMITED
                              ? 0
                              : number_of(now.throttled_ns) - number_of(first->throttled_ns);
    set_number(subject, FACT_PROCESS_THROTTLED_RATIO, ratio_of(throttled_ns, span_ns),
               analysis->no_time ?: "the source shows no CPU quota");
}

void process_facts_derive(struct analysis *analysis, struct diagnosis *diagnosis)
{
    const struct snapshot *snapshot = diagnosis->snapshot;
    struct subject *subject =
        subject_new(diagnosis, SCOPE_PROCESS, 0, snapshot->program ?: "the process");
    double cpu_cores = NAN;
    unsigned full = 0;
    bool exiting = false;
    FOR_EACH_MEMBER (member, diagnosis) {
        double cores = member->cpu_cores;
        exiting |= member_has_tag(member, TAG_EXIT_WAIT);
        cpu_cores = isnan(cores) ? cpu_cores : fmax(cpu_cores, 0) + cores;
    }
    FOR_EACH (const struct pool, pool, diagnosis->pools)
        full += pool->executor && subject_number(pool->subject, FACT_POOL_FULL) > 0 &&
                subject_number(pool->subject, FACT_POOL_STANDING_RATIO) < 1;
    set_text(subject, FACT_PROCESS_RUNTIME, snapshot->runtime, nullptr);
    set_count(subject, FACT_PROCESS_SAMPLES, diagnosis->samples + diagnosis->skimmed, nullptr);
    set_count(subject, FACT_PROCESS_THREADS, snapshot->threads->len, nullptr);
    set_flag(subject, FACT_PROCESS_HALTED, snapshot->halted);
    set_text(subject, FACT_PROCESS_HALTED_AS, snapshot->halted, "it runs");
    set_flag(subject, FACT_PROCESS_EXITING, exiting);
    set_count(subject, FACT_PROCESS_FULL_POOLS, full, nullptr);
    set_count(subject, FACT_PROCESS_LISTENERS,
              snapshot->listeners ? (int64_t)snapshot->listeners->len : UNKNOWN,
              "the source shows no sockets");
    set_number(subject, FACT_PROCESS_CORES,
               fmin(number_of(snapshot->capacity.affinity_cores),
                    number_of(snapshot->capacity.quota_millicores) / 1000),
               "the source shows no CPU limits");
    set_number(subject, FACT_PROCESS_CPU_CORES, cpu_cores,
               analysis->no_time ?: "the source shows no CPU time");
    set_trends(analysis, subject, snapshot);
}

#include "analysis/workload.h"

#include <math.h>
#include <string.h>

#include "analysis/subject.h"
#include "base/clock.h"

static constexpr double DEFAULT_UTILISATION = 0.8;
static constexpr double DEFAULT_BUDGET_S = 1.0;
/* With fewer, one task more or less moves every figure by over 10%. */
static constexpr int LEAST_COMPLETIONS = 10;
static constexpr double LEAST_BUSY_THREADS = 0.05;
/* No thread can be measured to compute for less, and the CPU formula divides by it. */
static constexpr double LEAST_COMPUTE_SHARE = 1e-4;
/* What is left of a task that only computes is the error of sampling. */
static constexpr double NOISE_WAIT_RATIO = 0.1;
static constexpr double BATCH_ARRIVAL_RATIO = 0.05;
static constexpr double STARVED_RUNNABLE_RATIO = 0.5;
static constexpr double MOSTLY = 0.5;
static constexpr double OFTEN = 0.1;
/* A JVM's default on x86-64. Native stacks reserve more, but seldom touch as much. */
static constexpr int STACK_BYTES = 1 << 20;
/* The process needs some of what is free for other things. */
static constexpr double SPENDABLE_SHARE = 0.5;

static bool is_given(const struct figures *figures, enum figure figure)
{
    return figures->origin[figure] == ORIGIN_GIVEN;
}

static const char *blockage(struct arena *arena, const struct diagnosis *diagnosis,
                            const struct pool *pool)
{
    FOR_EACH (const struct finding, finding, diagnosis->findings)
        if (finding->rule->hangs && g_ptr_array_find(finding->pools, pool, nullptr))
            return arena_printf(arena,
                                "%s (%s). More threads would only put that off; `poolscope check` "
                                "shows what to fix first",
                                finding->headline, finding->rule->id);
    return nullptr;
}

static const char *lack_of_tasks(struct arena *arena, const struct diagnosis *diagnosis,
                                 const struct subject *pool)
{
    double seconds = seconds_of(diagnosis->elapsed_ns);
    double done = round(subject_number(pool, FACT_POOL_COMPLETED_PER_S) * seconds);
    struct value busy = subject_value(pool, FACT_POOL_MEAN_BUSY);
    if (!busy.known)
        return arena_printf(arena, "%s; give a live process or a recording", busy.text);
    if (!(done > 0) && busy.number < LEAST_BUSY_THREADS)
        return "it was idle; measure it under load, or give --compute, --wait and --rate";
    if (done == 0)
        return arena_printf(
            arena,
            "no completions in %.0f s; `poolscope check` shows what its workers do, "
            "and slow tasks need a longer --window",
            seconds);
    if (done < LEAST_COMPLETIONS)
        return arena_printf(arena,
                            "too few completions: %.0f in %.0f s, and %d are needed; try a longer "
                            "--window, or give --compute, --wait and --rate",
                            done, seconds, LEAST_COMPLETIONS);
    if (subject_number(pool, FACT_POOL_VIRTUAL) > 0)
        return nullptr;
    if (isnan(done) && subject_number(pool, FACT_POOL_STANDING_RATIO) > MOSTLY)
        return "its threads each keep to one job, and take no tasks";
    if (isnan(done) && subject_number(pool, FACT_POOL_PROGRESSING) == 0)
        return "its workers made no progress; `poolscope check` shows what they wait for";
    struct value cpu = subject_value(pool, FACT_POOL_CPU_CORES);
    return cpu.known ? nullptr : arena_printf(arena, "%s; give --compute and --wait", cpu.text);
}

const char *workload_refusal(struct arena *arena, const struct diagnosis *diagnosis,
                             const struct pool *pool, const struct figures *given)
{
    const char *role = subject_text(pool->subject, FACT_POOL_ROLE);
    const char *blocked = blockage(arena, diagnosis, pool);
    if (blocked)
        return blocked;
    if (pool->executor && pool->executor->carries_virtual)
        return "it carries virtual threads: keep it at one thread a core, and limit what they use";
    if (g_strcmp0(role, role_names[ROLE_EVENT_LOOP]) == 0)
        return "event loops must not wait: keep one a core, and move blocking work to a pool";
    if (is_given(given, FIGURE_COMPUTE_S) && is_given(given, FIGURE_WAIT_S) &&
        is_given(given, FIGURE_RATE))
        return nullptr;
    if (pool->awaited && subject_number(pool->awaited->subject, FACT_POOL_QUEUED) > 0)
        return arena_printf(arena,
                            "its workers wait in the queue of %s, which more of them would only "
                            "lengthen: size that pool first",
                            pool->awaited->name);
    return lack_of_tasks(arena, diagnosis, pool->subject);
}

/* Offers the times of a task, and returns the loads that were seen. */
static struct workload measure(struct sizing *sizing)
{
    struct figures *figures = &sizing->figures;
    double busy = sizing_fact(sizing, FACT_POOL_MEAN_BUSY);
    double queueing = sizing_fact(sizing, FACT_POOL_MEAN_CONNECTION_WAITERS);
    double done = sizing_fact(sizing, FACT_POOL_COMPLETED_PER_S);
    struct workload seen = {
        .computing = fmax(sizing_fact(sizing, FACT_POOL_CPU_CORES), busy * LEAST_COMPUTE_SHARE),
        .runnable = fmax(sizing_fact(sizing, FACT_POOL_RUNNABLE_THREADS), 0),
        .counts_tasks = done > 0,
    };
    seen.waiting = fmax(busy - queueing - seen.computing - seen.runnable, 0);
    if (seen.counts_tasks) {
        double arrivals = sizing_fact(sizing, FACT_POOL_ARRIVAL_PER_S) +
                          fmax(sizing_fact(sizing, FACT_POOL_REJECTED_PER_S), 0);
        seen.is_batch = arrivals < done * BATCH_ARRIVAL_RATIO && !is_given(figures, FIGURE_RATE);
        if (!seen.is_batch)
            figures_offer(figures, FIGURE_RATE, arrivals, ORIGIN_MEASURED);
    } else {
        // Little's law the other way round: a given rate or time tells how many tasks those were.
        done = figures_get(figures, FIGURE_RATE);
        done = isnan(done) ? seen.computing / figures_get(figures, FIGURE_COMPUTE_S) : done;
        done = isnan(done) ? seen.waiting / figures_get(figures, FIGURE_WAIT_S) : done;
        done = isfinite(done) ? done : (double)NAN;
        figures_offer(figures, FIGURE_RATE, done, ORIGIN_MEASURED);
    }
    figures_offer(figures, FIGURE_COMPUTE_S, seen.computing / done, ORIGIN_MEASURED);
    figures_offer(figures, FIGURE_WAIT_S, seen.waiting / done, ORIGIN_MEASURED);
    figures_offer(figures, FIGURE_CONNECTIONS, sizing_fact(sizing, FACT_POOL_CONNECTIONS),
                  ORIGIN_MEASURED);
    bool replaced = is_given(figures, FIGURE_COMPUTE_S) && is_given(figures, FIGURE_WAIT_S);
    sizing->service_s = replaced ? 0 : seen.runnable / done;
    sizing->task_s = replaced ? 0 : queueing / done;
    return seen;
}

static bool demand_is_hidden(const struct sizing *sizing, const struct workload *load)
{
    if (!load->counts_tasks)
        return sizing_fact(sizing, FACT_POOL_FULL_RATIO) > MOSTLY &&
               !isinf(sizing_fact(sizing, FACT_POOL_LIMIT)) && !sizing->is_virtual &&
               !is_given(&sizing->figures, FIGURE_COMPUTE_S);
    if (is_given(&sizing->figures, FIGURE_RATE) ||
        sizing_fact(sizing, FACT_POOL_REJECTED_PER_S) > 0)
        return false;
    // A backlog that neither grows nor falls has callers who each wait for their last task.
    return sizing_fact(sizing, FACT_POOL_OVERFLOW_RATIO) > OFTEN ||
           (sizing_fact(sizing, FACT_POOL_FULL_RATIO) > 1 - OFTEN &&
            fabs(sizing_fact(sizing, FACT_POOL_DRAIN_RATIO)) < OFTEN);
}

static void set_caps(struct workload *load, const struct sizing *sizing,
                     const struct capacity *free)
{
    double threads = sizing_fact(sizing, FACT_POOL_WORKERS);
    double behind_lock = sizing_fact(sizing, FACT_POOL_MEAN_LOCK_WAITERS);
    if (behind_lock > MOSTLY * sizing_fact(sizing, FACT_POOL_MEAN_BUSY) ||
        sizing_fact(sizing, FACT_POOL_GLOBAL_LOCK_RATIO) > MOSTLY)
        load->caps[CAP_LOCK] = threads;
    load->caps[CAP_MEMORY] =
        threads + number_of(free->free_memory_bytes) * SPENDABLE_SHARE / STACK_BYTES;
    load->caps[CAP_DESCRIPTORS] = threads + number_of(free->free_descriptors) * SPENDABLE_SHARE;
    load->caps[CAP_PIDS] = threads + number_of(free->free_pids) * SPENDABLE_SHARE;
}

static void set_surroundings(struct workload *load, struct sizing *sizing,
                             const struct diagnosis *diagnosis)
{
    figures_offer(&sizing->figures, FIGURE_CORES,
                  subject_number(diagnosis_process(diagnosis), FACT_PROCESS_CORES),
                  ORIGIN_MEASURED);
    FOR_EACH (const struct pool, other, diagnosis->pools)
        if (other != sizing->pool)
            load->other_cores += fmax(subject_number(other->subject, FACT_POOL_CPU_CORES), 0);
    load->short_of_cpu = !is_given(&sizing->figures, FIGURE_CORES) &&
                         sizing_fact(sizing, FACT_POOL_FULL_RATIO) > MOSTLY &&
                         sizing_fact(sizing, FACT_POOL_RUNNABLE_RATIO) > STARVED_RUNNABLE_RATIO;
    load->has_own_callers = g_strcmp0(subject_text(sizing->pool->subject, FACT_POOL_ROLE),
                                      role_names[ROLE_REQUEST]) != 0;
    sizing->demand_hidden = demand_is_hidden(sizing, load);
    set_caps(load, sizing, &diagnosis->snapshot->capacity);
}

struct workload workload_of(struct sizing *sizing, const struct diagnosis *diagnosis)
{
    struct figures *figures = &sizing->figures;
    struct workload load = {.counts_tasks = true, .has_own_callers = true};
    if (diagnosis)
        load = measure(sizing);
    else
        figures_offer(figures, FIGURE_WAIT_S, 0, ORIGIN_ASSUMED);
    for (enum cap cap = 0; cap < CAPS; cap++)
        load.caps[cap] = NAN;
    if (diagnosis)
        set_surroundings(&load, sizing, diagnosis);
    figures_offer(figures, FIGURE_UTILISATION, DEFAULT_UTILISATION, ORIGIN_ASSUMED);
    figures_offer(figures, FIGURE_BUDGET_S, DEFAULT_BUDGET_S, ORIGIN_ASSUMED);

    double compute_s = figures_get(figures, FIGURE_COMPUTE_S);
    double wait_s = figures_get(figures, FIGURE_WAIT_S);
    double rate = figures_get(figures, FIGURE_RATE);
    if (!isnan(compute_s + wait_s)) {
        load.computing = rate * compute_s;
        load.waiting = rate * wait_s;
        load.runnable = rate * sizing->service_s;
    }
    sizing->service_s += compute_s + wait_s;
    sizing->task_s += sizing->service_s;
    sizing->wait_ratio =
        isnan(compute_s + wait_s) ? load.waiting / load.computing : wait_s / compute_s;
    sizing->only_computes =
        sizing->wait_ratio <= (is_given(figures, FIGURE_WAIT_S) ? 0 : NOISE_WAIT_RATIO);
    return load;
}

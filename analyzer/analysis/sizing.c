#include "analysis/sizing.h"

#include <math.h>
#include <string.h>

#include "analysis/sizing_notes.h"
#include "analysis/workload.h"

/* Just under the threads that would keep every connection in use, so that few queue for one. */
static constexpr double CONNECTION_MARGIN = 0.05;
static constexpr double RANGE_SPREAD = 1.25;
/* Where the demand cannot be seen, the pool grows by steps and is measured again. */
static constexpr int HIDDEN_DEMAND_STEP = 2;
/* For arithmetic that should come out whole, such as 400 x 0.1. */
static constexpr double ROUNDING = 1e-6;

static double round_up(double number)
{
    return ceil(number - ROUNDING);
}

static double round_down(double number)
{
    return floor(number + ROUNDING);
}

static double figure(const struct sizing *sizing, enum figure which)
{
    return figures_get(&sizing->figures, which);
}

static void work_out_needs(struct sizing *sizing, const struct workload *load)
{
    double cores = figure(sizing, FIGURE_CORES);
    sizing->cpu_formula = sizing->only_computes ? round_up(cores) + 1
                                                : cores * figure(sizing, FIGURE_UTILISATION) *
                                                      (1 + sizing->wait_ratio);
    sizing->in_flight = load->computing + load->waiting + load->runnable;
    sizing->cores_needed = load->computing;
    sizing->connections_needed = load->waiting;
    // A pool that was measured is this replica's own.
    bool shared = sizing->figures.origin[FIGURE_CONNECTIONS] == ORIGIN_GIVEN;
    sizing->connections = round_down(figure(sizing, FIGURE_CONNECTIONS) /
                                     (shared ? fmax(figure(sizing, FIGURE_REPLICAS), 1) : 1));
}

/* The resource that the demand exceeds by most. More threads help only where none is exceeded. */
static enum bottleneck find_bottleneck(const struct sizing *sizing, const struct workload *load)
{
    double cpu =
        sizing->cores_needed / (figure(sizing, FIGURE_CORES) * figure(sizing, FIGURE_UTILISATION));
    double connections = sizing->connections_needed / sizing->connections;
    bool queue_for_them = sizing->figures.origin[FIGURE_CONNECTIONS] != ORIGIN_GIVEN &&
                          sizing_fact(sizing, FACT_POOL_MEAN_CONNECTION_WAITERS) >
                              sizing_fact(sizing, FACT_POOL_MEAN_BUSY) / 4;
    if (connections > 1 + ROUNDING && !(cpu > connections))
        return BOTTLENECK_CONNECTIONS;
    if (cpu > 1 + ROUNDING || load->short_of_cpu)
        return BOTTLENECK_CPU;
    if (queue_for_them)
        return BOTTLENECK_CONNECTIONS;
    double limit = sizing_fact(sizing, FACT_POOL_LIMIT);
    if (isnan(limit) && !sizing->is_virtual)
        limit = sizing_fact(sizing, FACT_POOL_WORKERS);
    if (sizing->demand_hidden || load->is_batch || sizing->in_flight > limit)
        return BOTTLENECK_THREADS;
    return isnan(sizing->in_flight) ? BOTTLENECK_UNKNOWN : BOTTLENECK_NONE;
}

/* Arrivals bunch, by about the square root of their number; a large pool wants a share besides. */
static double threads_for_demand(const struct sizing *sizing, const struct workload *load)
{
    if (load->is_batch)
        return sizing_fact(sizing, FACT_POOL_WORKERS) * HIDDEN_DEMAND_STEP;
    double tasks = sizing->in_flight;
    if (sizing->demand_hidden)
        return round_up(tasks * HIDDEN_DEMAND_STEP);
    return round_up(fmax(tasks + sqrt(tasks), tasks / figure(sizing, FIGURE_UTILISATION)));
}

static double threads_for_cpu(const struct sizing *sizing, const struct workload *load)
{
    double threads = round(sizing->cpu_formula);
    // The target of utilisation is no reason to fall behind a demand that the cores can meet.
    if (sizing->cores_needed < figure(sizing, FIGURE_CORES) && !load->short_of_cpu)
        threads = fmax(threads, round_down(load->computing + load->waiting) + 1);
    return load->short_of_cpu ? fmin(threads, sizing_fact(sizing, FACT_POOL_WORKERS)) : threads;
}

/* The threads that keep every connection in use: each holds one only while it waits. */
static double threads_to_fill_connections(const struct sizing *sizing)
{
    if (isnan(sizing->connections) && sizing->bottleneck == BOTTLENECK_CONNECTIONS)
        return sizing_fact(sizing, FACT_POOL_MEAN_BUSY) -
               sizing_fact(sizing, FACT_POOL_MEAN_CONNECTION_WAITERS);
    return sizing->connections * (1 + 1 / sizing->wait_ratio);
}

static void choose_threads(struct sizing *sizing, struct workload *load)
{
    double fill = threads_to_fill_connections(sizing);
    double *caps = load->caps;
    caps[CAP_DEMAND] = threads_for_demand(sizing, load);
    caps[CAP_CPU] = threads_for_cpu(sizing, load);
    caps[CAP_CONNECTIONS] = fmax(round(fill * (1 - CONNECTION_MARGIN)), sizing->connections);
    if (sizing->connections_needed <= sizing->connections)
        caps[CAP_CONNECTIONS] = fmax(caps[CAP_CONNECTIONS], round_up(sizing->in_flight));
    double ceiling = INFINITY;
    sizing->threads = INFINITY;
    for (enum cap cap = 0; cap < CAPS; cap++) {
        double threads = round_down(caps[cap]);
        if (threads < sizing->threads) {
            sizing->threads = fmax(threads, 1);
            sizing->cap = cap;
        }
        if (cap != CAP_DEMAND)
            ceiling = fmin(ceiling, cap == CAP_CONNECTIONS ? round_up(fill) : threads);
    }
    double threads = sizing->threads;
    double low = round_up(sizing->cap == CAP_DEMAND ? sizing->in_flight : threads / RANGE_SPREAD);
    if (load->is_batch)
        low = sizing_fact(sizing, FACT_POOL_WORKERS);
    if (sizing->cap == CAP_CONNECTIONS)
        low = fmax(low, sizing->connections);
    sizing->threads_low = CLAMP(low, 1, threads);
    sizing->threads_high = fmax(threads, fmin(ceiling, round_up(threads * RANGE_SPREAD)));
    if (sizing->cap >= CAP_LOCK && sizing->bottleneck == BOTTLENECK_NONE &&
        threads < sizing->in_flight)
        sizing->bottleneck = BOTTLENECK_THREADS;
}

static void choose_queue(struct sizing *sizing, const struct workload *load)
{
    double queue = round(figure(sizing, FIGURE_RATE) * figure(sizing, FIGURE_BUDGET_S));
    sizing->queue = queue < 1 ? 1 : queue;
    // A task that the caller runs still waits, so only a refusal keeps to a budget.
    bool refuse = sizing->figures.origin[FIGURE_BUDGET_S] == ORIGIN_GIVEN || !load->has_own_callers;
    const struct executor *executor = sizing->pool ? sizing->pool->executor : nullptr;
    refuse |= executor && executor->policy == POLICY_DISCARD;
    sizing->policy = refuse ? POLICY_ABORT : POLICY_CALLER_RUNS;
    double busy_s = figure(sizing, FIGURE_COMPUTE_S) + figure(sizing, FIGURE_WAIT_S);
    sizing->most_per_s =
        fmin(fmin(sizing->threads / busy_s, sizing->connections / figure(sizing, FIGURE_WAIT_S)),
             figure(sizing, FIGURE_CORES) / figure(sizing, FIGURE_COMPUTE_S));
}

static void choose_permits(struct sizing *sizing)
{
    sizing->cpu_formula = NAN;
    // The kernel counts CPU time for the carriers, not for what they carry.
    if (sizing->figures.origin[FIGURE_COMPUTE_S] != ORIGIN_GIVEN) {
        sizing->figures.origin[FIGURE_COMPUTE_S] = ORIGIN_NONE;
        sizing->cores_needed = NAN;
    }
    sizing->permits = sizing->connections;
    sizing->cap = CAP_CONNECTIONS;
    // How many wait now says nothing of how many the resource can take, unless they queue for it.
    if (isnan(sizing->permits) && sizing->bottleneck == BOTTLENECK_CONNECTIONS)
        sizing->permits = fmax(round(threads_to_fill_connections(sizing)), 1);
}

static void fill_in(GString *code, const char *placeholder, double number)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_replace(code, placeholder,
                     isnan(number) ? "LIMIT" : g_ascii_formatd(text, sizeof text, "%.0f", number),
                     0);
}

static void write_code(struct arena *arena, const struct catalog *catalog, struct sizing *sizing,
                       const char *runtime)
{
    const char *kind =
        sizing->pool ? subject_text(sizing->pool->subject, FACT_POOL_KIND) : "threads";
    const struct setting_entry *found = nullptr;
    FOR_EACH (const struct setting_entry, entry, catalog->settings)
        if ((!entry->runtime || patterns_match(entry->runtime, runtime)) &&
            (!entry->kind || patterns_match(entry->kind, kind)) &&
            (!entry->policy || entry->policy == sizing->policy))
            found = entry;
    if (!found && isnan(sizing->queue))
        sizing->policy = POLICY_UNKNOWN;
    if (!found)
        return;
    // Some kinds of pool have a queue that cannot be bounded, and so never turn a task away.
    if (!strstr(found->code, "{queue}")) {
        sizing->queue = NAN;
        sizing->policy = POLICY_UNKNOWN;
    }
    GString *code = g_string_new(found->code);
    fill_in(code, "{threads}", sizing->threads);
    fill_in(code, "{permits}", sizing->permits);
    fill_in(code, "{queue}", isnan(sizing->queue) ? sizing->threads : sizing->queue);
    sizing->code = arena_take(arena, code);
}

struct sizing *sizing_advise(struct arena *arena, const struct catalog *catalog,
                             const struct diagnosis *diagnosis, const struct pool *pool,
                             const struct figures *given)
{
    struct sizing *sizing = arena_alloc(arena, sizeof *sizing);
    sizing->pool = pool;
    sizing->refusal = pool ? workload_refusal(arena, diagnosis, pool, given) : nullptr;
    if (sizing->refusal)
        return sizing;
    sizing->figures = *given;
    sizing->is_virtual = sizing_fact(sizing, FACT_POOL_VIRTUAL) > 0;
    sizing->threads = sizing->threads_low = sizing->threads_high = NAN;
    sizing->permits = sizing->most_per_s = sizing->queue = NAN;
    struct workload load = workload_of(sizing, diagnosis);
    work_out_needs(sizing, &load);
    sizing->bottleneck = find_bottleneck(sizing, &load);
    if (sizing->is_virtual) {
        choose_permits(sizing);
    } else {
        choose_threads(sizing, &load);
        choose_queue(sizing, &load);
    }
    if (isinf(sizing->threads)) {
        sizing->refusal = "neither its demand nor its cores are known; give --cores or --rate";
        return sizing;
    }
    write_code(arena, catalog, sizing, diagnosis ? diagnosis->snapshot->runtime : "hotspot");
    sizing->notes = sizing_notes(arena, sizing, &load);
    return sizing;
}

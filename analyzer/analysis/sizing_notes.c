#include "analysis/sizing_notes.h"

#include <math.h>

static constexpr double NOTABLE_SHARE = 0.1;

struct notes {
    struct arena *arena;
    GPtrArray *list;
};

#define note(notes, ...) g_ptr_array_add((notes)->list, arena_printf((notes)->arena, __VA_ARGS__))

static void note_demand(struct notes *notes, const struct sizing *sizing,
                        const struct workload *load)
{
    const struct figures *figures = &sizing->figures;
    double rate = figures_get(figures, FIGURE_RATE);
    if (sizing->demand_hidden)
        note(notes,
             "The pool was full, so work was turned away or held back unseen. The demand is "
             "at least what is shown: apply this and measure again, or give %s.",
             load->counts_tasks ? "the true --rate" : "--rate, --compute and --wait");
    else if (figures->origin[FIGURE_RATE] == ORIGIN_MEASURED ||
             (!load->counts_tasks && isnan(rate)))
        note(notes, "The load that was measured is taken as the peak.%s",
             load->counts_tasks ? " For another, give --rate." : "");
    if (load->is_batch)
        note(notes, "A backlog drains and nothing arrives. The pool is large enough if that ends "
                    "soon enough; more threads only hurry it.");
    else if (!load->counts_tasks && isnan(rate))
        note(notes, "Its tasks cannot be counted, so the busy threads stand for the demand. Give "
                    "today's --rate for task times and a queue bound.");
    else if (!load->counts_tasks && figures->origin[FIGURE_COMPUTE_S] == ORIGIN_MEASURED)
        note(notes, "Its tasks cannot be counted, so the given figure is taken as today's. For "
                    "another load, give --rate, --compute and --wait together.");
    else if (isnan(rate))
        note(notes, "Without --rate the demand is unknown, so only the resources set the size.");
    if (sizing->most_per_s < rate * (1 - NOTABLE_SHARE / 10))
        note(notes,
             "No pool size meets this demand: at most %.0f of the %.0f tasks a second can "
             "complete, and the queue will fill.",
             sizing->most_per_s, rate);
}

static void note_cpu(struct notes *notes, const struct sizing *sizing, const struct workload *load)
{
    double runnable = sizing_fact(sizing, FACT_POOL_RUNNABLE_RATIO);
    double cores = figures_get(&sizing->figures, FIGURE_CORES);
    if (sizing->figures.origin[FIGURE_CORES] == ORIGIN_ASSUMED)
        note(notes, "The cores are this machine's. Give the service's with --cores.");
    if (sizing->figures.origin[FIGURE_WAIT_S] == ORIGIN_ASSUMED)
        note(notes, "Without --wait, tasks are taken only to compute.");
    if (runnable > NOTABLE_SHARE)
        note(notes,
             "For %.0f%% of their time, tasks were runnable without a CPU. That is not "
             "counted as waiting, since more threads make it worse.",
             100 * runnable);
    if (load->other_cores > cores * NOTABLE_SHARE)
        note(notes, "The process's other pools use %.1f of the same cores.", load->other_cores);
}

static void note_resources(struct notes *notes, const struct sizing *sizing)
{
    static const char *const limits[CAPS] = {
        [CAP_LOCK] =
            "Most workers queue for a lock, so more of them would only lengthen that queue.",
        [CAP_MEMORY] = "A thread is taken to need 1 MB, and half of the free memory is kept back.",
        [CAP_DESCRIPTORS] =
            "A thread is taken to need one descriptor, and half of the free ones are kept back.",
        [CAP_PIDS] = "Half of the pids that the process's limits leave are kept back.",
    };
    if (limits[sizing->cap])
        note(notes, "%s", limits[sizing->cap]);
    if (!isnan(sizing->connections))
        note(notes, "A task is taken to hold one connection for all of its wait, and no other pool "
                    "to use them.");
    else if (sizing->bottleneck == BOTTLENECK_CONNECTIONS)
        note(notes, "Workers queue for something whose size cannot be read, so the tasks that got "
                    "past that queue stand for it. Give --connections if you know it.");
    else if (!sizing->only_computes)
        note(notes, "What tasks wait for is taken to keep its speed under more load. If it has a "
                    "limit, give --connections.");
    if (sizing->is_virtual && sizing_fact(sizing, FACT_POOL_TAKES_TASKS) > 0)
        note(notes, "These virtual threads are a pool's workers. Start one for each task instead.");
}

GPtrArray *sizing_notes(struct arena *arena, const struct sizing *sizing,
                        const struct workload *load)
{
    struct notes notes = {arena, arena_list(arena)};
    if (!sizing->is_virtual)
        note_demand(&notes, sizing, load);
    note_cpu(&notes, sizing, load);
    note_resources(&notes, sizing);
    if (!isnan(sizing->queue) && sizing->figures.origin[FIGURE_BUDGET_S] == ORIGIN_ASSUMED)
        note(&notes,
             "A task is taken to be worth running after %g s in the queue. Give --budget "
             "for your own limit.",
             figures_get(&sizing->figures, FIGURE_BUDGET_S));
    else if (isnan(sizing->queue) && sizing->policy != POLICY_UNKNOWN && sizing->code)
        note(&notes, "For want of a rate, the queue in the code has one place for each thread.");
    return notes.list;
}

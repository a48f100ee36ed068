#include "analysis/queue_wait.h"

#include "base/clock.h"

/* Tasks leave a queue in their order, so the task at the tail at one sample starts when as many
 * more have started as were queued then. That times the wait without knowing any task by name. */
struct observation {
    double wait_s;
    double tasks;
};

static int64_t started(const struct pool_point *point)
{
    return point->completed + point->busy;
}

static int shortest_first(const void *left, const void *right)
{
    const struct observation *a = left;
    const struct observation *b = right;
    return (a->wait_s > b->wait_s) - (a->wait_s < b->wait_s);
}

static double percentile(const GArray *observations, double tasks, double share)
{
    double below = 0;
    double wait_s = 0;
    FOR_EACH_VALUE (const struct observation, observation, observations) {
        if (below < share * tasks)
            wait_s = observation->wait_s;
        below += observation->tasks;
    }
    return wait_s;
}

/* Returns how many it made. Those of no wait, which are most, are added up in the first. */
static unsigned observe(const struct pool_point *first, const struct pool_point *last,
                        GArray *observations, double *tasks)
{
    unsigned count = 0;
    g_array_set_size(observations, 1);
    const struct pool_point *leaves = first;
    for (const struct pool_point *point = first + 1; point <= last; point++) {
        int64_t position = started(point) + point->queued;
        leaves = MAX(leaves, point);
        while (leaves <= last && started(leaves) < position)
            leaves++;
        if (leaves > last)
            break;
        struct observation seen = {
            0, (double)MAX(position - started(point - 1) - point[-1].queued, 0)};
        int64_t step = started(leaves) - started(leaves - 1);
        if (leaves > point && step > 0) {
            double early = (double)(started(leaves) - position) / (double)step;
            seen.wait_s = seconds_of(leaves->time_ns - point->time_ns) -
                          MIN(early, 1) * seconds_of(leaves->time_ns - leaves[-1].time_ns);
        }
        if (seen.wait_s > 0)
            g_array_append_val(observations, seen);
        else
            g_array_index(observations, struct observation, 0).tasks += seen.tasks;
        *tasks += seen.tasks;
        count++;
    }
    return count;
}

void queue_wait_derive(struct subject *subject, const struct pool_point *first,
                       const struct pool_point *last)
{
    double rate = subject_number(subject, FACT_POOL_COMPLETED_PER_S);
    if (!(rate > 0))
        return;
    double queued = 0;
    for (const struct pool_point *point = first; point <= last; point++) {
        if (point->queued == UNKNOWN || point->completed == UNKNOWN)
            return;
        queued += (double)point->queued;
    }
    queued /= (double)(last - first + 1);
    g_autoptr(GArray) observations = ARRAY_OF(struct observation);
    double tasks = 0;
    bool observed = observe(first, last, observations, &tasks) >= 3 && tasks > 0;
    g_array_sort(observations, shortest_first);
    set_text(subject, FACT_POOL_QUEUE_WAIT_METHOD, observed ? "observed" : "littles-law", nullptr);
    set_number(subject, FACT_POOL_QUEUE_WAIT_MEDIAN_S,
               observed ? percentile(observations, tasks, 0.5) : queued / rate, nullptr);
    if (observed)
        set_number(subject, FACT_POOL_QUEUE_WAIT_P99_S, percentile(observations, tasks, 0.99),
                   nullptr);
}

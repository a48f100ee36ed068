#include "pipeline/sizer.h"

#include "analysis/sizing.h"

static constexpr int64_t USUAL_LENGTH_NS = 10 * NS_PER_S;
/* Task time comes from the mean of the busy threads, which takes many samples. */
static constexpr int64_t SHORTEST_INTERVAL_NS = 10 * NS_PER_MS;

enum {
    USUAL_SAMPLES = 500,
    /* The CPU that sampling takes is missing from what is measured. */
    INTERVAL_PER_COST = 5,
};

/* At random, since a fixed interval could keep step with a periodic load. */
static int64_t next_interval(struct window window, int64_t cost_ns, GRand *random)
{
    if (window.interval_ns != UNKNOWN)
        return window.interval_ns;
    int64_t mean_ns = MAX(window.length_ns / USUAL_SAMPLES, SHORTEST_INTERVAL_NS);
    mean_ns = MAX(mean_ns, MIN(cost_ns * INTERVAL_PER_COST, window.length_ns / 10));
    return (int64_t)((double)mean_ns * g_rand_double_range(random, 0.5, 1.5));
}

const struct diagnosis *sizer_measure(struct session *session, struct window window,
                                      void (*progress)(const char *what, double share),
                                      GError **error)
{
    bool live = session_kind(session) == SOURCE_LIVE;
    if (window.length_ns == UNKNOWN)
        window.length_ns = live ? USUAL_LENGTH_NS : INT64_MAX;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (const struct diagnosis *latest = nullptr;;) {
        struct diagnosis *diagnosis = nullptr;
        int64_t began_ns = clock_now_ns();
        int64_t cpu_ns = clock_cpu_ns();
        if (!session_next(session, &diagnosis, error))
            return nullptr;
        latest = diagnosis ?: latest;
        if (!diagnosis || diagnosis->elapsed_ns >= window.length_ns)
            return latest;
        if (!live)
            continue;
        progress("measuring", (double)diagnosis->elapsed_ns / (double)window.length_ns);
        int64_t cost_ns = diagnosis->samples > 1 ? clock_cpu_ns() - cpu_ns : 0;
        clock_sleep_until(MIN(began_ns + next_interval(window, cost_ns, random),
                              clock_now_ns() + window.length_ns - diagnosis->elapsed_ns));
    }
}

GPtrArray *sizer_advise(struct arena *arena, const struct rulebook *book,
                        const struct diagnosis *diagnosis, const struct figures *given)
{
    GPtrArray *sizings = arena_list(arena);
    if (!diagnosis) {
        g_ptr_array_add(sizings, sizing_advise(arena, book->catalog, nullptr, nullptr, given));
        return sizings;
    }
    FOR_EACH (const struct pool, pool, diagnosis->pools)
        if (!pool->hidden)
            g_ptr_array_add(sizings, sizing_advise(arena, book->catalog, diagnosis, pool, given));
    return sizings;
}

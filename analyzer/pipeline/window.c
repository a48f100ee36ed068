#include "pipeline/window.h"

/* Only a suspicion this early lengthens the window: a busy server always has a newer one. */
static constexpr int64_t EARLY_NS = 2 * NS_PER_S;

enum {
    USUAL_INTERVALS = 4,
};

static int64_t interval_of(struct window window)
{
    if (window.interval_ns != UNKNOWN)
        return window.interval_ns;
    if (window.length_ns == UNKNOWN)
        return WINDOW_USUAL_NS / USUAL_INTERVALS;
    int64_t usual_ns = window.length_ns > 6 * WINDOW_LONGEST_NS ? NS_PER_S : NS_PER_S / 4;
    return MIN(usual_ns, window.length_ns / USUAL_INTERVALS);
}

/* Until when more samples would help, in the diagnosis's time; 0 if they would not. */
static int64_t suspect_until(const struct diagnosis *diagnosis, int64_t interval_ns)
{
    const struct suspicion *suspicion = &diagnosis->suspicion;
    if (!suspicion->subject || diagnosis->snapshot->halted ||
        suspicion->since_ns > MAX(EARLY_NS, 2 * interval_ns))
        return 0;
    return MAX(WINDOW_LONGEST_NS, suspicion->user_rule_until_ns);
}

static bool is_enough(struct window window, const struct diagnosis *diagnosis, int64_t planned_ns)
{
    if (window.length_ns != UNKNOWN)
        return diagnosis->elapsed_ns >= window.length_ns;
    // The usual window has all its samples, however slow they are.
    return planned_ns >= WINDOW_USUAL_NS &&
           diagnosis->elapsed_ns >= suspect_until(diagnosis, interval_of(window));
}

static void sample(struct window window, struct watched *watched, int64_t planned_ns)
{
    bool live = session_kind(watched->session) == SOURCE_LIVE;
    do {
        struct diagnosis *diagnosis = nullptr;
        watched->done = !session_next(watched->session, &diagnosis, &watched->error) || !diagnosis;
        watched->latest = diagnosis ?: watched->latest;
    } while (!live && !watched->done);
    watched->done = watched->done || is_enough(window, watched->latest, planned_ns);
}

static void show_progress(struct window window, const struct diagnosis *diagnosis,
                          void (*progress)(const char *what, double share))
{
    double elapsed_ns = (double)diagnosis->elapsed_ns;
    if (window.length_ns > 2 * WINDOW_USUAL_NS) {
        progress("sampling", elapsed_ns / (double)window.length_ns);
    } else if (window.length_ns == UNKNOWN && diagnosis->samples > USUAL_INTERVALS &&
               diagnosis->suspicion.subject) {
        g_autofree char *what = g_strdup_printf("%s is suspect; sampling until that is settled",
                                                diagnosis->suspicion.subject);
        progress(what, elapsed_ns /
                           (double)MAX(WINDOW_LONGEST_NS, diagnosis->suspicion.user_rule_until_ns));
    }
}

void window_run(struct window window, struct watched *watched, size_t count,
                void (*progress)(const char *what, double share))
{
    int64_t interval_ns = interval_of(window);
    int64_t due_ns = 0;
    for (int64_t round = 0;; round++) {
        const struct diagnosis *going = nullptr;
        for (struct watched *each = watched; each < watched + count; each++) {
            if (!each->done)
                sample(window, each, round * interval_ns);
            going = each->done ? going : each->latest;
        }
        if (!going)
            return;
        if (progress)
            show_progress(window, going, progress);
        // After a slow sample, rates still need some time to be measured over.
        due_ns = MAX(due_ns + interval_ns, clock_now_ns() + interval_ns / (round ? 2 : 1));
        clock_sleep_until(due_ns);
    }
}

struct verdict *window_verdict(const struct watched *watched, int pid)
{
    if (!watched->latest)
        return verdict_new_unknown(pid, watched->error->message);
    struct verdict *verdict = session_verdict(watched->session, !watched->error);
    if (watched->error)
        verdict_conclude(verdict, watched->error->message);
    return verdict;
}

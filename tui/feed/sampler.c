#include "tui/feed/sampler.h"

#include "base/clock.h"

/* Rates need two samples, so the second comes early. */
static constexpr int64_t SECOND_SAMPLE_NS = 250 * NS_PER_MS;
static constexpr int64_t END_PATIENCE_NS = 100 * NS_PER_MS;

struct sampler {
    char **sources;
    struct session_setup setup;
    int64_t interval_ns;
    void (*changed)(void);
    GThread *thread;
    struct session *session;

    GMutex lock; /* for all that follows */
    GCond wake;
    struct feed feed;
    bool held;
    bool ending;
};

/* The session's progress callback is given no context. */
static thread_local struct sampler *this_sampler;

static void note_progress(const char *what, double share)
{
    if (!this_sampler)
        return;
    struct feed *feed = sampler_lock(this_sampler);
    g_free(feed->work);
    feed->work = g_strdup(what);
    feed->share_done = share;
    sampler_unlock(this_sampler);
}

static void trim(struct sampler *sampler)
{
    g_autoptr(GPtrArray) lost = history_trim(sampler_lock(sampler)->history);
    sampler_unlock(sampler);
}

/* Returns false if there is to be no further sample. */
static bool await_turn(struct sampler *sampler, int64_t due_ns)
{
    struct feed *feed = sampler_lock(sampler);
    while (!sampler->ending && (sampler->held || clock_now_ns() < due_ns))
        g_cond_wait_until(&sampler->wake, &sampler->lock,
                          (sampler->held ? clock_now_ns() + NS_PER_S : due_ns) / NS_PER_US);
    bool goes_on = !sampler->ending;
    feed->reading_since_ns = goes_on ? clock_now_ns() : 0;
    sampler_unlock(sampler);
    return goes_on;
}

/* Takes @entry and @error, either of which may be nullptr. */
static void publish(struct sampler *sampler, struct entry *entry, enum feed_state state,
                    GError *error)
{
    struct feed *feed = sampler_lock(sampler);
    if (entry)
        history_add(feed->history, entry);
    bool news =
        feed->kind == SOURCE_LIVE || state != FEED_RUNNING || feed->history->entries->len == 1;
    g_clear_error(&feed->error);
    feed->error = error;
    feed->state = state;
    feed->reading_since_ns = 0;
    if (entry && feed->kind == SOURCE_LIVE)
        g_clear_pointer(&feed->work, g_free);
    g_cond_broadcast(&sampler->wake);
    sampler_unlock(sampler);
    if (news)
        sampler->changed();
}

static enum feed_state take_sample(struct sampler *sampler)
{
    // No other thread adds or drops entries, so this one reads them without the lock.
    const struct history *history = sampler->feed.history;
    const struct entry *newest = history_newest(history);
    bool live = sampler->feed.kind == SOURCE_LIVE;
    struct diagnosis *diagnosis = nullptr;
    GError *error = nullptr;
    struct entry *entry = nullptr;
    enum feed_state state = FEED_RUNNING;
    if (session_next(sampler->session, &diagnosis, &error) && diagnosis) {
        entry = entry_new(session_verdict(sampler->session, false), history);
    } else if (!live) {
        // The last verdict also has the findings that had no time to be confirmed.
        entry = newest ? entry_new(session_verdict(sampler->session, true), history) : nullptr;
        state = error ? FEED_FAILED : FEED_ENDED;
    } else if (g_error_matches(error, POOLSCOPE_ERROR, ERROR_GONE)) {
        state = FEED_EXITED;
    } else if (!newest) {
        state = FEED_FAILED;
    }
    publish(sampler, entry, state, error);
    return state;
}

static bool open_session(struct sampler *sampler)
{
    GError *error = nullptr;
    sampler->session = session_open(sampler->sources, &sampler->setup, &error);
    if (!sampler->session) {
        publish(sampler, nullptr, FEED_FAILED, error);
        return false;
    }
    struct feed *feed = sampler_lock(sampler);
    feed->kind = session_kind(sampler->session);
    feed->history->even = feed->kind != SOURCE_LIVE;
    sampler_unlock(sampler);
    return true;
}

static void *run(void *argument)
{
    struct sampler *sampler = this_sampler = argument;
    if (!open_session(sampler))
        return nullptr;
    int64_t gap_ns = MIN(sampler->interval_ns, SECOND_SAMPLE_NS);
    for (int64_t due_ns = 0; await_turn(sampler, due_ns); gap_ns = sampler->interval_ns) {
        int64_t began_ns = clock_now_ns();
        // The screen has moved on by now, so even a sample larger than the budget can go.
        trim(sampler);
        if (take_sample(sampler) != FEED_RUNNING)
            break;
        // A host in trouble keeps at least half of the core that we are on.
        if (sampler->feed.kind == SOURCE_LIVE)
            due_ns = began_ns + MAX(gap_ns, 2 * (clock_now_ns() - began_ns));
    }
    return nullptr;
}

struct sampler *sampler_start(char *const *sources, const struct session_setup *setup,
                              int64_t interval_ns, void (*changed)(void))
{
    struct sampler *sampler = g_new(struct sampler, 1);
    *sampler = (struct sampler){
        .sources = g_strdupv((char **)sources),
        .setup = *setup,
        .interval_ns = interval_ns,
        .changed = changed,
        .feed = {.history = history_new(), .reading_since_ns = clock_now_ns()},
    };
    sampler->setup.progress = note_progress;
    g_mutex_init(&sampler->lock);
    g_cond_init(&sampler->wake);
    sampler->thread = g_thread_new("sampler", run, sampler);
    return sampler;
}

void sampler_end(struct sampler *sampler)
{
    if (!sampler)
        return;
    struct feed *feed = sampler_lock(sampler);
    sampler->ending = true;
    g_cond_broadcast(&sampler->wake);
    int64_t deadline_us = (clock_now_ns() + END_PATIENCE_NS) / NS_PER_US;
    while (feed->reading_since_ns && g_cond_wait_until(&sampler->wake, &sampler->lock, deadline_us))
        continue;
    bool reading = feed->reading_since_ns;
    sampler_unlock(sampler);
    if (reading)
        return;
    g_thread_join(sampler->thread);
    history_free(feed->history);
    session_free(sampler->session);
    g_clear_error(&feed->error);
    g_free(feed->work);
    g_strfreev(sampler->sources);
    g_cond_clear(&sampler->wake);
    g_mutex_clear(&sampler->lock);
    g_free(sampler);
}

struct feed *sampler_lock(struct sampler *sampler)
{
    g_mutex_lock(&sampler->lock);
    return &sampler->feed;
}

void sampler_unlock(struct sampler *sampler)
{
    g_mutex_unlock(&sampler->lock);
}

bool sampler_hold(struct sampler *sampler, bool held)
{
    struct feed *feed = sampler_lock(sampler);
    sampler->held = held;
    g_cond_broadcast(&sampler->wake);
    bool quiet = !feed->reading_since_ns || feed->kind != SOURCE_LIVE || !sampler->session;
    sampler_unlock(sampler);
    return quiet;
}

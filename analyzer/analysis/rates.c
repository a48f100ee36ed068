/* What the recent samples say of a pool: progress, rates, trends and times. */
#include <math.h>

#include "analysis/queue_wait.h"
#include "analysis/state.h"
#include "base/clock.h"

static constexpr int64_t THREAD_TREND_NS = 2 * NS_PER_S;

/* A queue that is refilled as fast as it is taken from is seldom seen quite full. */
static constexpr double OVERFLOW_QUEUE_RATIO = 0.9;

enum {
    MAX_POINTS = 512,
};

static double change(int64_t before, int64_t now)
{
    return number_of(now) - number_of(before);
}

static double seconds_between(const struct pool_point *before, const struct pool_point *now)
{
    return seconds_of(now->time_ns - before->time_ns);
}

/* A count that is summed over workers can lose a task while one of them leaves. */
static double completions(const struct pool_point *before, const struct pool_point *now)
{
    double count = change(before->completed, now->completed);
    return count < 0 ? 0 : count;
}

static enum tristate has_moved(const struct pool *pool, const struct pool_point *before,
                               const struct pool_point *now)
{
    if (!isnan(completions(before, now)))
        return tristate_of(completions(before, now) > 0);
    enum tristate motionless = members_motionless(pool->subject->members);
    return motionless == TRI_UNKNOWN ? TRI_UNKNOWN : tristate_of(motionless == TRI_NO);
}

/* Workers up to the core size never idle out, so one that was replaced has died. */
static int64_t deaths(const struct pool *pool, const struct pool_track *track,
                      const struct pool_point *before, int64_t interval_ns)
{
    const struct executor *executor = pool->executor;
    if (!executor || executor->shut_down == TRI_YES || executor->growth == GROWTH_THREADS_FIRST)
        return 0;
    bool spare = before->threads > executor->core || executor->core_times_out != TRI_NO;
    if (spare && executor->keep_alive_ns < interval_ns + 30 * NS_PER_S)
        return 0;
    int64_t gone = before->threads + track->newcomers - (int64_t)pool->members->len;
    return CLAMP(gone, 0, (int64_t)track->newcomers);
}

static void set_levels(struct pool_point *point, const struct pool *pool)
{
    bool full = subject_number(pool->subject, FACT_POOL_FULL) > 0;
    point->level[LEVEL_BUSY] = (double)point->busy;
    point->level[LEVEL_CONNECTION_WAITERS] = pool->activities[ACTIVITY_CONNECTION];
    point->level[LEVEL_LOCK_WAITERS] = pool->activities[ACTIVITY_LOCK];
    point->level[LEVEL_FULL] = full;
    point->level[LEVEL_OVERFLOW] =
        full && subject_number(pool->subject, FACT_POOL_QUEUE_RATIO) >= OVERFLOW_QUEUE_RATIO;
}

static int64_t awaited_connections(const struct pool *pool)
{
    FOR_EACH (const struct member, member, pool->members) {
        const struct wait *wait = member->thread->wait;
        if (wait && wait->kind == WAIT_RESOURCE && wait->size > 0)
            return wait->size;
    }
    return UNKNOWN;
}

/* Points carry sums, so dropping some changes no mean. It keeps a long window from costing more
 * with each sample. The first point stays, as do the latest. */
static void thin_out(GArray *points)
{
    struct pool_point *point = &g_array_index(points, struct pool_point, 0);
    int64_t step_ns = (point[points->len - 1].time_ns - point->time_ns) / (MAX_POINTS / 2);
    guint kept = 1;
    for (guint at = 1; at < points->len; at++)
        if (at + MAX_POINTS / 4 >= points->len ||
            point[at].time_ns - point[kept - 1].time_ns > step_ns)
            point[kept++] = point[at];
    g_array_set_size(points, kept);
}

static bool is_counted_by_queue(const struct pool *pool)
{
    return pool->executor && pool->executor->counted_by_queue;
}

/* A count that starts anew cannot be compared with those before the gap. */
static void forget_counts(GArray *points)
{
    FOR_EACH_VALUE (struct pool_point, point, points)
        point->completed = UNKNOWN;
}

/* Where the rates begin: at the first count, if there are two; otherwise at @first. */
static const struct pool_point *first_counted(const struct pool_point *first,
                                              const struct pool_point *last)
{
    for (const struct pool_point *point = first; point < last; point++)
        if (point->completed != UNKNOWN)
            return point;
    return first;
}

static void add_point(struct analysis *analysis, const struct pool *pool, struct pool_track *track)
{
    const struct executor *executor = pool->executor;
    struct pool_point now = {
        .time_ns = analysis->now_ns,
        .threads = pool->members->len,
        // Where that is unknown, the threads that are known to be busy.
        .busy = (int64_t)fmax(subject_number(pool->subject, FACT_POOL_BUSY),
                              pool->activities[ACTIVITY_RUNNING]),
        .queued = executor ? executor->queued : UNKNOWN,
        .completed = executor ? executor->completed : UNKNOWN,
        .rejected = executor ? executor->rejected : UNKNOWN,
        .connections = awaited_connections(pool),
    };
    now.backlogged = now.queued > 0;
    set_levels(&now, pool);
    if (is_counted_by_queue(pool) && now.completed == UNKNOWN)
        forget_counts(track->points);
    if (analysis->no_time)
        g_array_set_size(track->points, MIN(track->points->len, 1));
    if (track->points->len > 0) {
        const struct pool_point *before =
            &g_array_index(track->points, struct pool_point, track->points->len - 1);
        now.cpu_ns = before->cpu_ns + track->cpu_ns;
        now.run_queue_ns = before->run_queue_ns + track->run_queue_ns;
        now.deaths = before->deaths + deaths(pool, track, before, analysis->interval_ns);
        now.moved = has_moved(pool, before, &now);
        now.moves = before->moves + (now.moved == TRI_YES);
        now.connections = now.connections == UNKNOWN ? before->connections : now.connections;
        for (enum level level = 0; level < LEVELS; level++) {
            double mean = (before->level[level] + now.level[level]) / 2;
            now.level_s[level] = before->level_s[level] + mean * seconds_between(before, &now);
        }
    }
    if (analysis->no_time)
        g_array_set_size(track->points, 0);
    series_append(track->points, &now, analysis->horizon_ns);
    if (track->points->len > MAX_POINTS)
        thin_out(track->points);
}

static void set_backlog(struct subject *subject, const struct pool_point *first,
                        const struct pool_point *last)
{
    const struct pool_point *start = last;
    while (start > first && last->backlogged && start[-1].backlogged)
        start--;
    if (start == last && last->backlogged)
        return;
    start = last->backlogged ? start : first;
    double fall = change(last->queued, start->queued);
    double done = completions(start, last);
    double seconds = seconds_between(start, last);
    set_number(subject, FACT_POOL_QUEUE_GROWTH_PER_S, -fall / seconds, nullptr);
    set_number(subject, FACT_POOL_DRAIN_RATIO,
               fall / fmax(isnan(done) ? (double)last->busy : done, 1), nullptr);
    if (last->queued == 0)
        set_number(subject, FACT_POOL_BACKLOG_S, 0, nullptr);
    else if (done > 0)
        set_number(subject, FACT_POOL_BACKLOG_S, number_of(last->queued) * seconds / done, nullptr);
    else if (last->queued > 0 && last->moves == start->moves && last->moved == TRI_NO)
        set_number(subject, FACT_POOL_BACKLOG_S, seconds, nullptr);
}

static double mean_level(const struct pool_point *first, const struct pool_point *last,
                         enum level level)
{
    return (last->level_s[level] - first->level_s[level]) / seconds_between(first, last);
}

static void set_means(struct subject *subject, const struct pool_point *first,
                      const struct pool_point *last)
{
    set_number(subject, FACT_POOL_MEAN_CONNECTION_WAITERS,
               mean_level(first, last, LEVEL_CONNECTION_WAITERS), nullptr);
    set_number(subject, FACT_POOL_MEAN_LOCK_WAITERS, mean_level(first, last, LEVEL_LOCK_WAITERS),
               nullptr);
    set_count(subject, FACT_POOL_CONNECTIONS, last->connections,
              "no worker was seen to queue for a connection");
    if (!subject_value(subject, FACT_POOL_FULL).known)
        return;
    set_number(subject, FACT_POOL_FULL_RATIO, mean_level(first, last, LEVEL_FULL), nullptr);
    if (subject_value(subject, FACT_POOL_QUEUE_RATIO).known)
        set_number(subject, FACT_POOL_OVERFLOW_RATIO, mean_level(first, last, LEVEL_OVERFLOW),
                   nullptr);
}

static void set_times(struct subject *subject, const struct pool_track *track,
                      const struct pool_point *first, const struct pool_point *last)
{
    double seconds = seconds_between(first, last);
    double done = completions(first, last);
    double cpu_s = track->cpu_known ? seconds_of(last->cpu_ns - first->cpu_ns) : (double)NAN;
    double runnable_s =
        track->run_queue_known ? seconds_of(last->run_queue_ns - first->run_queue_ns) : (double)NAN;
    // Samples can miss short tasks altogether, but not the time that they computed.
    double busy_s = fmax(mean_level(first, last, LEVEL_BUSY) * seconds, cpu_s + runnable_s);
    const char *reason = isnan(done) ? nullptr : "no task was completed";
    set_number(subject, FACT_POOL_MEAN_BUSY, busy_s / seconds, nullptr);
    set_number(subject, FACT_POOL_CPU_CORES, cpu_s / seconds, "the source shows no CPU time");
    set_number(subject, FACT_POOL_RUNNABLE_THREADS, runnable_s / seconds,
               "the source shows no scheduler statistics");
    set_number(subject, FACT_POOL_RUNNABLE_RATIO, runnable_s / fmax(busy_s, 1e-9),
               "the source shows no scheduler statistics");
    set_number(subject, FACT_POOL_TASK_S, ratio_of(busy_s, done), reason);
    set_number(subject, FACT_POOL_COMPUTE_S, ratio_of(cpu_s, done), reason);
    set_number(subject, FACT_POOL_RUNNABLE_S, ratio_of(runnable_s, done), reason);
    set_number(subject, FACT_POOL_WAIT_S, ratio_of(busy_s - (cpu_s + runnable_s), done), reason);
}

static void set_rates(struct subject *subject, const struct pool_point *first,
                      const struct pool_point *last)
{
    double seconds = seconds_between(first, last);
    double arrivals = completions(first, last) + change(first->queued, last->queued) +
                      change(first->busy, last->busy);
    const struct pool_point *lately = last - 1;
    while (lately > first && last->time_ns - lately->time_ns < THREAD_TREND_NS)
        lately--;
    set_number(subject, FACT_POOL_COMPLETED_PER_S, completions(first, last) / seconds, nullptr);
    set_number(subject, FACT_POOL_ARRIVAL_PER_S, (arrivals < 0 ? 0 : arrivals) / seconds, nullptr);
    set_number(subject, FACT_POOL_REJECTED_PER_S, change(first->rejected, last->rejected) / seconds,
               nullptr);
    set_number(subject, FACT_POOL_THREAD_GROWTH_PER_S,
               change(lately->threads, last->threads) / seconds_between(lately, last), nullptr);
    set_count(subject, FACT_POOL_WORKER_DEATHS, last->deaths - first->deaths, nullptr);
}

void rates_derive(struct analysis *analysis, struct pool *pool, const struct snapshot *snapshot)
{
    struct subject *subject = pool->subject;
    struct pool_track *track = pool->track;
    add_point(analysis, pool, track);
    const struct pool_point *first = &g_array_index(track->points, struct pool_point, 0);
    const struct pool_point *last = first + track->points->len - 1;
    set_flag(subject, FACT_POOL_COUNTS_TASKS,
             last->completed != UNKNOWN || is_counted_by_queue(pool));
    set_flag(subject, FACT_POOL_MOVED, last->moved == TRI_YES);
    const char *reason = analysis->no_time ?: "a pool is too new";
    if (first < last) {
        if (last->moved != TRI_UNKNOWN || last->moves > first->moves)
            set_flag(subject, FACT_POOL_PROGRESSING, last->moves > first->moves);
        if (last->moved != TRI_UNKNOWN)
            set_flag(subject, FACT_POOL_STALLED, last->moved == TRI_NO);
        first = is_counted_by_queue(pool) ? first_counted(first, last) : first;
        set_rates(subject, first, last);
        set_backlog(subject, first, last);
        set_means(subject, first, last);
        set_times(subject, track, first, last);
        queue_wait_derive(subject, first, last);
        reason = is_counted_by_queue(pool) ? "some executors can be counted only while they have a backlog"
                 : pool->executor ? "some executors do not count their tasks"
                 : snapshot->executors_unread ?: "some threads belong to no executor that can be read";
    }
    set_reason(subject, FACT_POOL_PROGRESSING, FACT_POOL_WORKER_DEATHS, reason);
    set_reason(subject, FACT_POOL_COMPLETED_PER_S, FACT_POOL_COMPLETED_PER_S, reason);
}

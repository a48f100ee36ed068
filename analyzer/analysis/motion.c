/* Which threads have moved since the last sample. The same stack twice does not say. */
#include <math.h>

#include "analysis/state.h"
#include "base/clock.h"

/* Below this share of a core, a thread in a timed wait in one task only wakes to wait again. */
static constexpr double POLLING_CORES = 0.01;
static constexpr double SPINNING_CORES = 0.05;
/* One waiter of each HotSpot monitor wakes now and then to look at it. */
static constexpr int64_t MONITOR_RECHECK_NS = 100 * NS_PER_US;

static int64_t growth(int64_t before, int64_t now)
{
    return before == UNKNOWN || now < before ? UNKNOWN : now - before;
}

static const char *function_of(const struct member *member)
{
    const struct frame *frame = member_frame(member);
    return frame ? frame->qualified : nullptr;
}

static enum tristate is_motionless(const struct member *member, const struct thread_track *track)
{
    const struct thread *thread = member->thread;
    int64_t cpu_ns = growth(track->cpu_ns, thread->cpu_ns);
    int64_t tasks = growth(track->completed, thread->completed);
    bool timed = thread->state == THREAD_TIMED_WAITING || thread->wait_timed;
    if (tasks > 0 || thread->stack != track->stack)
        return TRI_NO;
    if (cpu_ns == UNKNOWN)
        return TRI_UNKNOWN;
    if (member->activity == ACTIVITY_RUNNING)
        return TRI_NO;
    return tristate_of(cpu_ns == 0 || (tasks == 0 && timed && member->cpu_cores < POLLING_CORES) ||
                       (thread->state == THREAD_BLOCKED && cpu_ns < MONITOR_RECHECK_NS));
}

static enum tristate is_spinning(const struct member *member, const struct thread_track *track)
{
    int64_t tasks = growth(track->completed, member->thread->completed);
    if (member->activity != ACTIVITY_RUNNING || tasks > 0 || member->cpu_cores < SPINNING_CORES ||
        function_of(member) != track->function)
        return TRI_NO;
    return tasks == 0 && !isnan(member->cpu_cores) ? TRI_YES : TRI_UNKNOWN;
}

static void charge_pool(const struct member *member, const struct thread_track *track, bool fresh)
{
    const struct thread *thread = member->thread;
    struct pool_track *pool = member->pool->track;
    pool->newcomers += fresh;
    pool->cpu_known |= thread->cpu_ns != UNKNOWN;
    pool->run_queue_known |= thread->run_queue_ns != UNKNOWN;
    // All the time of a thread that is new was spent since the last sample.
    pool->cpu_ns += MAX(growth(fresh ? 0 : track->cpu_ns, thread->cpu_ns), 0);
    pool->run_queue_ns += MAX(growth(fresh ? 0 : track->run_queue_ns, thread->run_queue_ns), 0);
}

static void follow(struct analysis *analysis, struct member *member)
{
    const struct thread *thread = member->thread;
    bool fresh = false;
    struct thread_track *track = memo_use(analysis->threads, thread->id, &fresh);
    if (analysis->samples > 1 && fresh) {
        member->motionless = member->spinning = TRI_NO;
    } else if (!fresh) {
        member->cpu_cores = (float)ratio_of(number_of(growth(track->cpu_ns, thread->cpu_ns)),
                                            (double)analysis->interval_ns);
        member->motionless = is_motionless(member, track);
        member->spinning = is_spinning(member, track);
    }
    if (member->pool)
        charge_pool(member, track, !track->stack);
    int64_t since_ns =
        member->motionless == TRI_YES ? track->motionless_since_ns : analysis->now_ns;
    member->motionless_s = (float)seconds_of(analysis->now_ns - since_ns);
    *track = (struct thread_track){thread->stack,
                                   function_of(member),
                                   thread->cpu_ns,
                                   thread->run_queue_ns,
                                   thread->completed,
                                   since_ns,
                                   member->pool ? member->pool->subject->key : 0};
}

void motion_derive(struct analysis *analysis, struct diagnosis *diagnosis)
{
    // Virtual threads are too many to follow, but their ids rise, which tells the new ones.
    uint64_t newest_before = analysis->newest_virtual_id;
    FOR_EACH (const struct thread, thread, diagnosis->snapshot->threads) {
        struct member *member = member_of(diagnosis, thread);
        if (!thread->is_virtual) {
            follow(analysis, member);
        } else if (thread->id > newest_before) {
            member->motionless = analysis->samples > 1 ? TRI_NO : TRI_UNKNOWN;
            analysis->newest_virtual_id = MAX(analysis->newest_virtual_id, thread->id);
        }
        if (diagnosis->snapshot->halted)
            member->motionless = member->spinning = TRI_UNKNOWN;
    }
}

enum tristate members_motionless(const GPtrArray *members)
{
    enum tristate all = TRI_YES;
    FOR_EACH (const struct member, member, members) {
        if (member->motionless == TRI_NO)
            return TRI_NO;
        all = member->motionless == TRI_UNKNOWN ? TRI_UNKNOWN : all;
    }
    return all;
}

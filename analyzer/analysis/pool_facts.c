/* What one sample says of each pool: its settings, and what its workers do. */
#include <math.h>
#include <string.h>

#include "analysis/state.h"
#include "base/clock.h"
#include "base/tally.h"

/* The kernel cuts names here, which makes different ones equal. */
enum {
    KERNEL_NAME_CHARS = 15
};

static const char *const grouping_names[] = {"executor", "name", "entry"};
static const char *const pin_names[] = {"none", "monitor", "native-frame", "class-init"};

static const char *short_type(const char *type)
{
    return type ? type_short_name(type) : nullptr;
}

/* How a dump shows the scheduler of virtual threads, when that matters. */
static bool all_carry(const struct pool *pool)
{
    FOR_EACH (const struct member, member, pool->members)
        if (member->thread->is_virtual || !member_has_tag(member, TAG_CARRYING))
            return false;
    return true;
}

static const char *pool_role(const struct pool *pool)
{
    if (pool->executor ? pool->executor->carries_virtual : all_carry(pool))
        return "carrier";
    if (pool->executor && pool->executor->role != ROLE_NONE)
        return role_names[pool->executor->role];
    return role_names[pool->entry ? pool->entry->role : ROLE_NONE];
}

const char *member_role(const struct member *member)
{
    if (member_has_tag(member, TAG_EVENT_LOOP) && !(member->pool && member->pool->executor))
        return role_names[ROLE_EVENT_LOOP];
    const char *role = member->pool ? pool_role(member->pool) : role_names[ROLE_NONE];
    if (role == role_names[ROLE_NONE] && member_has_tag(member, TAG_EVENT_LOOP))
        return role_names[ROLE_EVENT_LOOP];
    return role == role_names[ROLE_NONE] && member_has_tag(member, TAG_REQUEST)
               ? role_names[ROLE_REQUEST]
               : role;
}

static void set_queue(struct subject *subject, const struct executor *executor, unsigned workers)
{
    int64_t capacity = executor->queue_capacity;
    double queued = number_of(executor->queued);
    set_number(subject, FACT_POOL_QUEUED, queued, nullptr);
    set_count(subject, FACT_POOL_DEFERRED, executor->deferred, nullptr);
    set_count(subject, FACT_POOL_QUEUE_BOUNDED,
              capacity == UNKNOWN ? UNKNOWN : capacity != UNLIMITED, nullptr);
    set_count(subject, FACT_POOL_QUEUE_CAPACITY, capacity, nullptr);
    set_number(subject, FACT_POOL_QUEUE_RATIO, capacity == 0 ? 1 : queued / number_of(capacity),
               nullptr);
    set_number(subject, FACT_POOL_QUEUED_PER_WORKER, queued / MAX(workers, 1), nullptr);
    set_text(subject, FACT_POOL_QUEUE_TYPE, short_type(executor->queue_type), nullptr);
    struct tally_entry most = {};
    FOR_EACH_VALUE (const struct tally_entry, entry, executor->queued_types)
        most = entry->count > most.count ? *entry : most;
    set_text(subject, FACT_POOL_QUEUED_TYPE, short_type(most.item), nullptr);
}

static void set_settings(struct subject *subject, const struct executor *executor)
{
    int64_t limit = executor_limit(executor);
    set_count(subject, FACT_POOL_CORE, executor->core, nullptr);
    set_count(subject, FACT_POOL_MAX, executor->max, nullptr);
    set_count(subject, FACT_POOL_LIMIT, limit, nullptr);
    set_number(subject, FACT_POOL_UNREACHABLE,
               limit == executor->max && limit != UNKNOWN
                   ? 0
                   : number_of(executor->max) - number_of(limit),
               nullptr);
    set_count(subject, FACT_POOL_COMPLETED,
              executor->counted_by_queue ? UNKNOWN : executor->completed, nullptr);
    set_number(subject, FACT_POOL_KEEP_ALIVE_S, number_of(executor->keep_alive_ns) / NS_PER_S,
               nullptr);
    set_text(subject, FACT_POOL_POLICY, policy_names[executor->policy], nullptr);
    set_text(subject, FACT_POOL_POLICY_TYPE, short_type(executor->policy_type), nullptr);
    set_text(subject, FACT_POOL_GROWTH, executor->growth ? growth_names[executor->growth] : nullptr,
             nullptr);
    set_tristate(subject, FACT_POOL_SHUT_DOWN, executor->shut_down, nullptr);
}

/* Several threads that are each "client-1" are the first workers of as many executors. */
static bool is_many_executors(const struct pool *pool)
{
    const char *name = ((const struct member *)pool->members->pdata[0])->thread->name;
    FOR_EACH (const struct member, member, pool->members)
        if (member->thread->name != name)
            return false;
    return pool->members->len > 1 && pool->grouped_by == GROUPED_BY_NAME && *name &&
           g_ascii_isdigit(name[strlen(name) - 1]) && strlen(name) != KERNEL_NAME_CHARS;
}

/* Whether a task that arrived now would have to wait, or be turned away. */
static enum tristate is_full(const struct pool *pool)
{
    const struct executor *executor = pool->executor;
    if (pool->activities[ACTIVITY_IDLE] > 0 || pool->subject->members->len == 0)
        return TRI_NO;
    // A pool that grows on demand is always busy, and full only at its limit.
    if (!executor &&
        (is_many_executors(pool) || (pool->entry && pool->members->len < pool->entry->usual_max)))
        return TRI_UNKNOWN;
    if (!executor)
        return tristate_of(!pool->entry || pool->entry->size != SIZE_UNBOUNDED);
    int64_t threads = pool->members->len;
    // With tasks left in its queue, a pool has shown that it adds no thread for them.
    if (executor->queued > 0 && executor->growth != GROWTH_THREADS_FIRST &&
        threads >= executor->core)
        return TRI_YES;
    int64_t limit = executor_limit(executor);
    return limit == UNKNOWN ? TRI_UNKNOWN : tristate_of(threads >= limit);
}

static const char *dependency_of(const struct member *member)
{
    const struct wait *wait = member->thread->wait;
    if (member->standing ||
        (member->activity != ACTIVITY_IO && member->activity != ACTIVITY_CONNECTION))
        return nullptr;
    if (wait && wait->name)
        return wait->name;
    const struct frame *frame = member->traits->lease ?: member_frame(member);
    return frame ? frame_short_name(frame) : nullptr;
}

static bool awaits_unseen_future(const struct member *member)
{
    const struct wait *wait = member->thread->wait;
    // A stripped static program names no frame, but its futex still shows a future.
    const struct frame *own = member->traits->own;
    bool by_futex = wait && wait->kind == WAIT_FUTURE && own && own->module;
    return member->activity == ACTIVITY_FUTURE && (member->traits->own_future_wait || by_futex) &&
           !member->standing && (!wait || wait->edges->len == 0);
}

/* Subtasks would give each worker a latch of its own. One that they all share is a gate. */
static bool share_a_latch(const GPtrArray *workers)
{
    const struct wait *first =
        workers->len > 1 ? ((const struct member *)workers->pdata[0])->thread->wait : nullptr;
    FOR_EACH (const struct member, member, workers)
        if (member->thread->wait != first)
            return false;
    return first && first->kind == WAIT_SIGNAL;
}

static void set_work(struct subject *subject)
{
    g_autoptr(Tally) functions = tally_new();
    g_autoptr(Tally) dependencies = tally_new();
    unsigned busy = 0;
    unsigned standing = 0;
    unsigned waiting = 0;
    unsigned futures = 0;
    unsigned global = 0;
    unsigned stuck = 0;
    FOR_EACH (const struct member, member, subject->members) {
        if (!member_is_busy(member))
            continue;
        busy++;
        standing += member->standing;
        waiting += member->activity != ACTIVITY_RUNNING;
        futures += awaits_unseen_future(member);
        global += member->thread->global_lock != GLOBAL_LOCK_NONE;
        stuck += member->stuck_for_good;
        if (member_frame(member))
            tally_add(functions, frame_short_name(member_frame(member)), 1);
        if (dependency_of(member))
            tally_add(dependencies, dependency_of(member), 1);
    }
    double workers = MAX(subject->members->len, 1);
    set_count(subject, FACT_POOL_BUSY, busy, nullptr);
    set_number(subject, FACT_POOL_BUSY_RATIO, busy / workers, nullptr);
    set_number(subject, FACT_POOL_STANDING_RATIO, standing / workers, nullptr);
    set_number(subject, FACT_POOL_WAITING_RATIO, waiting / workers, nullptr);
    set_number(subject, FACT_POOL_FUTURE_RATIO,
               !subject->pool->executor && share_a_latch(subject->members) ? 0 : futures / workers,
               nullptr);
    set_number(subject, FACT_POOL_GLOBAL_LOCK_RATIO, global / workers, nullptr);
    set_flag(subject, FACT_POOL_STUCK_FOR_GOOD, stuck >= workers);
    set_text(subject, FACT_POOL_MOSTLY_IN, tally_top(functions).item,
             "no busy worker shows a frame");
    set_text(subject, FACT_POOL_DEPENDENCY, tally_top(dependencies).item,
             "no worker waits for one");
    set_number(subject, FACT_POOL_DEPENDENCY_RATIO, tally_top(dependencies).count / workers,
               nullptr);
}

static void set_pinning(struct arena *arena, struct subject *subject)
{
    g_autoptr(Tally) reasons = tally_new();
    g_autoptr(Tally) frames = tally_new();
    unsigned pinned = 0;
    bool unseen = false;
    FOR_EACH (const struct member, member, subject->members) {
        unseen |= !member->mounted && !member->thread->is_virtual && !member->thread->executor &&
                  member_has_tag(member, TAG_CARRYING);
        if (!member->mounted || member->mounted->thread->pin == PIN_NONE)
            continue;
        const struct thread *thread = member->mounted->thread;
        pinned++;
        tally_add(reasons, pin_names[thread->pin], 1);
        tally_add(frames, thread->pin_frame ?: member_frame(member), 1);
    }
    set_number(subject, FACT_POOL_PINNED_RATIO,
               unseen ? (double)NAN : (double)pinned / MAX(subject->members->len, 1),
               "the source does not show what the carriers carry");
    set_text(subject, FACT_POOL_PINNED_BY, tally_top(reasons).item, "no carrier is pinned");
    if (tally_top(frames).item) {
        GString *text = g_string_new(nullptr);
        frame_append_short(text, tally_top(frames).item);
        set_text(subject, FACT_POOL_PINNED_AT, arena_take(arena, text), nullptr);
    }
}

static void set_carried_victims(struct diagnosis *diagnosis, struct subject *subject)
{
    subject->victims = arena_list(diagnosis->arena);
    FOR_EACH (const struct thread, thread, diagnosis->snapshot->threads)
        if (member_awaits_carrier(member_of(diagnosis, thread)))
            g_ptr_array_add(subject->victims, member_of(diagnosis, thread));
}

static void set_identity(struct subject *subject, const struct pool *pool)
{
    const struct thread_entry *entry = pool->entry;
    const char *loop_kind = nullptr;
    bool is_virtual = false;
    FOR_EACH (const struct member, member, pool->members) {
        loop_kind = loop_kind ?: member->traits->loop_kind;
        is_virtual |= member->thread->is_virtual;
    }
    const char *kind = pool->executor         ? pool->executor->kind
                       : entry && entry->kind ? entry->kind
                                              : loop_kind;
    set_text(subject, FACT_POOL_ID, pool->id, nullptr);
    set_text(subject, FACT_POOL_NAME, pool->name, nullptr);
    set_text(subject, FACT_POOL_KIND, kind ?: is_virtual ? "virtual threads" : "threads", nullptr);
    set_text(subject, FACT_POOL_GROUPED_BY, grouping_names[pool->grouped_by], nullptr);
    set_text(subject, FACT_POOL_ROLE, pool_role(pool), nullptr);
    set_flag(subject, FACT_POOL_VIRTUAL, is_virtual);
    set_flag(subject, FACT_POOL_TAKES_TASKS,
             pool->executor || loop_kind || (entry && entry->size == SIZE_FIXED));
    set_flag(subject, FACT_POOL_DEFAULT_NAME, entry && entry->default_name == TRI_YES);
    set_count(subject, FACT_POOL_THREADS, pool->members->len, nullptr);
    set_count(subject, FACT_POOL_WORKERS, subject->members->len, nullptr);
    if (entry && entry->size == SIZE_UNBOUNDED)
        set_count(subject, FACT_POOL_LIMIT, UNLIMITED, nullptr);
}

/* No graph leads on from these workers, but their stacks may still be a starved pool's. */
static void add_unseen_group(struct diagnosis *diagnosis, struct pool *pool)
{
    struct subject *group = subject_new(diagnosis, SCOPE_GROUP, pool->subject->key, pool->name);
    group->pool = pool;
    FOR_EACH (struct member, member, pool->subject->members)
        if (awaits_unseen_future(member))
            g_ptr_array_add(group->members, member);
    set_text(group, FACT_GROUP_KIND, "unseen", nullptr);
    set_text(group, FACT_GROUP_NAME, pool->name, nullptr);
    set_count(group, FACT_GROUP_THREADS, group->members->len, nullptr);
    set_flag(group, FACT_GROUP_PROVEN, false);
    set_tristate(group, FACT_GROUP_MOTIONLESS, members_motionless(group->members),
                 "needs samples that show CPU time");
}

/* Without stacks, a thread that sleeps may be idle or stuck. Returns false if there are any. */
static bool set_states_alone(struct arena *arena, struct pool *pool)
{
    FOR_EACH (const struct member, member, pool->members)
        if (member->thread->stack->end != STACK_DENIED)
            return false;
    if (pool->members->len == 0)
        return false;
    unsigned running = pool->activities[ACTIVITY_RUNNING];
    set_text(
        pool->subject, FACT_POOL_MOSTLY_IN,
        arena_printf(arena, "unread: %u running, %u asleep", running, pool->members->len - running),
        nullptr);
    set_reason(pool->subject, FACT_POOL_ID, FACT_POOL_BLOCKS_EXIT, "its stacks cannot be read");
    return true;
}

void pool_facts_derive(struct diagnosis *diagnosis)
{
    const char *unread = diagnosis->snapshot->executors_unread;
    FOR_EACH (struct pool, pool, diagnosis->pools) {
        struct subject *subject = pool->subject;
        set_identity(subject, pool);
        if (set_states_alone(diagnosis->arena, pool))
            continue;
        set_work(subject);
        set_pinning(diagnosis->arena, subject);
        if (pool->executor && pool->executor->carries_virtual && pool->executor->queued > 0)
            set_carried_victims(diagnosis, subject);
        set_tristate(subject, FACT_POOL_FULL, is_full(pool), nullptr);
        if (subject_number(subject, FACT_POOL_FUTURE_RATIO) > 0)
            add_unseen_group(diagnosis, pool);
        if (pool->executor) {
            set_settings(subject, pool->executor);
            set_queue(subject, pool->executor, subject->members->len);
        }
        const char *reason = pool->executor ? "some executors do not record all that it needs"
                                            : "some threads belong to no executor that can be read";
        reason = pool->executor ? reason : unread ?: reason;
        set_reason(subject, FACT_POOL_ID, FACT_POOL_QUEUE_CAPACITY, reason);
        set_reason(subject, FACT_POOL_COMPLETED, FACT_POOL_FULL, reason);
    }
}

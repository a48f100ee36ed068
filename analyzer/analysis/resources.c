/* Scarce things: connection pools, semaphores and listening sockets. */
#include "analysis/state.h"

static void set_holders(struct diagnosis *diagnosis, struct subject *subject,
                        const struct wait *wait)
{
    unsigned waiting = 0;
    bool queued = false;
    FOR_EACH_VALUE (const struct wait_edge, edge, wait->edges) {
        waiting += edge->thread && edge->thread->wait == wait;
        queued |= edge->executor != nullptr;
        if (edge->thread)
            subject_blame(diagnosis, subject, member_of(diagnosis, edge->thread)->pool);
        else if (edge->executor)
            subject_blame(diagnosis, subject, diagnosis->pool_of[edge->executor->index]);
    }
    set_count(subject, FACT_RESOURCE_SIZE, wait->size, nullptr);
    set_count(subject, FACT_RESOURCE_FREE, wait->free, nullptr);
    set_count(subject, FACT_RESOURCE_LEASED, wait->leased, nullptr);
    set_number(subject, FACT_RESOURCE_UNHELD,
               number_of(wait->leased) - number_of(wait->leased_and_held), nullptr);
    set_count(subject, FACT_RESOURCE_WAITING_HOLDERS, waiting, nullptr);
    set_flag(subject, FACT_RESOURCE_QUEUED_HOLDERS, queued);
}

static const struct wait *scarce_wait(const struct member *member)
{
    const struct wait *wait = member->thread->wait;
    return wait && (wait->kind == WAIT_RESOURCE ||
                    (wait->kind == WAIT_SEMAPHORE && !member->traits->lease))
               ? wait
               : nullptr;
}

static void add_resource(struct diagnosis *diagnosis, GPtrArray *waiters)
{
    const struct member *first = waiters->pdata[0];
    const struct wait *wait = scarce_wait(first);
    const char *name =
        wait ? wait->name ?: type_short_name(wait->type) : frame_short_name(first->traits->lease);
    struct subject *subject = subject_new(diagnosis, SCOPE_RESOURCE, g_str_hash(name), name);
    unsigned motionless = 0;
    g_ptr_array_extend(subject->members, waiters, nullptr, nullptr);
    FOR_EACH (const struct member, member, waiters)
        motionless += member->motionless == TRI_YES;
    set_text(subject, FACT_RESOURCE_KIND,
             wait && wait->kind == WAIT_SEMAPHORE ? "semaphore" : "pool", nullptr);
    set_text(subject, FACT_RESOURCE_NAME, name, nullptr);
    set_count(subject, FACT_RESOURCE_WAITERS, waiters->len, nullptr);
    set_count(subject, FACT_RESOURCE_MOTIONLESS_WAITERS, motionless, nullptr);
    if (wait)
        set_holders(diagnosis, subject, wait);
    set_reason(subject, FACT_RESOURCE_KIND, FACT_RESOURCE_UNREAD_MOVED,
               "a connection pool is known only by its frames");
}

static void add_listener(struct analysis *analysis, struct diagnosis *diagnosis,
                         const struct listener *listener)
{
    bool fresh = false;
    uint64_t key = from_key(listener->address);
    struct listener_track *track = memo_use(analysis->listeners, key, &fresh);
    struct subject *subject = subject_new(diagnosis, SCOPE_RESOURCE, key, listener->address);
    set_text(subject, FACT_RESOURCE_KIND, "listener", nullptr);
    set_text(subject, FACT_RESOURCE_NAME, listener->address, nullptr);
    set_count(subject, FACT_RESOURCE_BACKLOG, listener->backlog, nullptr);
    set_count(subject, FACT_RESOURCE_UNREAD, listener->unread, nullptr);
    if (!fresh) {
        set_flag(subject, FACT_RESOURCE_BACKLOG_FELL, listener->backlog < track->backlog);
        set_flag(subject, FACT_RESOURCE_UNREAD_MOVED,
                 listener->unread_identity != track->unread_identity ||
                     listener->unread < track->unread);
    }
    set_reason(subject, FACT_RESOURCE_KIND, FACT_RESOURCE_UNREAD_MOVED, analysis->no_time);
    *track =
        (struct listener_track){listener->backlog, listener->unread, listener->unread_identity};
}

void resources_derive(struct analysis *analysis, struct diagnosis *diagnosis)
{
    const struct snapshot *snapshot = diagnosis->snapshot;
    g_autoptr(GHashTable) by_resource = address_table_new((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) in_order = g_ptr_array_new();
    FOR_EACH_MEMBER (member, diagnosis) {
        if (member->activity != ACTIVITY_CONNECTION || member->mounted)
            continue;
        const void *resource = scarce_wait(member);
        if (!resource && !member->traits->lease)
            continue;
        GPtrArray *waiters = list_at(by_resource, resource ?: member->traits->lease->qualified);
        if (waiters->len == 0)
            g_ptr_array_add(in_order, waiters);
        g_ptr_array_add(waiters, member);
    }
    FOR_EACH (GPtrArray, waiters, in_order)
        add_resource(diagnosis, waiters);
    if (snapshot->listeners) {
        FOR_EACH_VALUE (const struct listener, listener, snapshot->listeners)
            add_listener(analysis, diagnosis, listener);
        return;
    }
    // A listener of which nothing is known, so that its rules are listed as not checked.
    struct subject *unseen = subject_new(diagnosis, SCOPE_RESOURCE, 0, "listeners");
    set_text(unseen, FACT_RESOURCE_KIND, "listener", nullptr);
    set_reason(unseen, FACT_RESOURCE_KIND, FACT_RESOURCE_UNREAD_MOVED,
               "the source shows no sockets");
}

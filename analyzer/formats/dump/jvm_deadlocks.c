#include "formats/dump/jvm_deadlocks.h"

#include "formats/dump/scan.h"

/** One link of a chain. Threads are named, and several can have one name. */
struct link {
    const char *waiter;
    const char *owner;
    struct java_lock lock;
    bool parked;
    GPtrArray *frames;
    struct link *next;  /* in its chain, or nullptr */
    struct link *first; /* of its chain */
    struct java_thread *thread;
};

struct jvm_deadlocks {
    struct java_dump *java;
    GPtrArray *links;
    struct link *first;   /* of the chain that is being read */
    struct link *current; /* that the lines are about */
    bool in_stacks;
};

static void link_free(void *pointer)
{
    struct link *link = pointer;
    g_ptr_array_unref(link->frames);
    g_free(link);
}

struct jvm_deadlocks *jvm_deadlocks_new(struct java_dump *java)
{
    struct jvm_deadlocks *deadlocks = g_new0(struct jvm_deadlocks, 1);
    deadlocks->java = java;
    deadlocks->links = g_ptr_array_new_with_free_func(link_free);
    return deadlocks;
}

static void read_name(struct jvm_deadlocks *deadlocks, const char *name)
{
    struct link *previous = deadlocks->current;
    if (deadlocks->in_stacks) {
        deadlocks->current = previous ? previous->next : deadlocks->first;
        return;
    }
    struct link *link = g_new0(struct link, 1);
    link->waiter = name;
    link->frames = g_ptr_array_new();
    if (previous)
        previous->next = link;
    else
        deadlocks->first = link;
    link->first = deadlocks->first;
    deadlocks->current = link;
    g_ptr_array_add(deadlocks->links, link);
}

static bool read_link(struct dump *dump, struct link *link, const char *text)
{
    const char *synchronizer = scan_past(text, "waiting for ownable synchronizer ");
    const char *monitor = scan_past(text, "waiting to lock ");
    const char *owner = scan_after(text, "which is held by \"");
    if (synchronizer) {
        link->parked = true;
        link->lock = java_lock_parse(dump, synchronizer);
    } else if (monitor) {
        link->lock = java_lock_parse(dump, scan_after(monitor, "(object ")
                                               ?: scan_after(monitor, "(Object@"));
    } else if (owner && g_str_has_suffix(owner, "\"")) {
        link->owner = dump_text(dump, owner, strlen(owner) - 1);
    }
    return synchronizer || monitor || owner;
}

bool jvm_deadlocks_read_line(struct jvm_deadlocks *deadlocks, const char *text)
{
    struct dump *dump = deadlocks->java->dump;
    bool starts = scan_past(text, "Found one Java-level deadlock");
    if (starts || scan_past(text, "Java stack information for the threads listed above")) {
        deadlocks->in_stacks = !starts;
        deadlocks->current = nullptr;
        return true;
    }
    size_t length = strlen(text);
    if (*text == '"' && length > 2 && g_str_has_suffix(text, "\":")) {
        read_name(deadlocks, dump_text(dump, text + 1, length - strlen("\"\":")));
        return true;
    }
    if (scan_past(text, "Found ") && strstr(text, "deadlock")) {
        deadlocks->current = nullptr;
        return true;
    }
    return deadlocks->current && read_link(dump, deadlocks->current, text);
}

void jvm_deadlocks_add_frame(struct jvm_deadlocks *deadlocks, const struct frame *frame)
{
    if (deadlocks->in_stacks && deadlocks->current)
        g_ptr_array_add(deadlocks->current->frames, (gpointer)frame);
}

static gpointer key_of(const char *name, uint64_t awaited)
{
    return as_key(hash_pair(from_key(name), awaited));
}

static struct java_thread *add_missing_thread(struct java_dump *java, const struct link *link)
{
    uint64_t id = hash_mix(g_str_hash(link->waiter), 0);
    struct java_thread *record = java_dump_add_thread(java, id, link->waiter);
    record->thread->state = link->parked ? THREAD_WAITING : THREAD_BLOCKED;
    FOR_EACH (const struct frame, frame, link->frames)
        dump_add_frame(java->dump, frame);
    dump_end_stack(java->dump, link->frames->len ? STACK_COMPLETE : STACK_CUT_OFF);
    return record;
}

static void find_waiters(struct jvm_deadlocks *deadlocks)
{
    g_autoptr(GHashTable) threads = address_table_new(nullptr);
    FOR_EACH (struct java_thread, record, deadlocks->java->threads) {
        if (record->awaited.address || record->thread->state != THREAD_RUNNABLE)
            g_hash_table_insert(threads, key_of(record->thread->name, record->awaited.address),
                                record);
    }
    FOR_EACH (struct link, link, deadlocks->links) {
        if (!link->lock.address)
            continue;
        gpointer key = key_of(link->waiter, link->lock.address);
        link->thread = g_hash_table_lookup(threads, key)
                           ?: g_hash_table_lookup(threads, key_of(link->waiter, 0))
                           ?: add_missing_thread(deadlocks->java, link);
        g_hash_table_insert(threads, key, link->thread);
        link->thread->awaited.address = link->lock.address;
        link->thread->awaited.type = link->thread->awaited.type ?: link->lock.type;
        link->thread->parked = link->parked;
        link->thread->entering = !link->parked;
    }
}

/** Each owner is the next link's waiter, and the last one's is one of those before it. */
static const struct link *owner_link(const struct link *link)
{
    if (link->next)
        return link->next->waiter == link->owner ? link->next : nullptr;
    const struct link *owner = nullptr;
    for (const struct link *earlier = link->first; earlier != link; earlier = earlier->next) {
        if (earlier->waiter == link->owner && !owner)
            owner = earlier;
        if (earlier->lock.address == link->lock.address)
            return earlier->next;
    }
    return owner || link->waiter != link->owner ? owner : link;
}

void jvm_deadlocks_finish(struct jvm_deadlocks *deadlocks)
{
    if (!deadlocks)
        return;
    find_waiters(deadlocks);
    FOR_EACH (struct link, link, deadlocks->links) {
        const struct link *owner = owner_link(link);
        if (link->thread && owner && owner->thread) {
            link->thread->owner_id = owner->thread->thread->id;
            deadlocks->java->shows_locks = true;
        }
    }
    g_ptr_array_unref(deadlocks->links);
    g_free(deadlocks);
}

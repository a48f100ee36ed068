#include "formats/dump/java_waits.h"

#include "base/limits.h"
#include "formats/dump/java_stack.h"
#include "formats/dump/scan.h"

struct derivation {
    struct java_dump *java;
    GHashTable *monitor_owners;      /* address to struct java_thread */
    GHashTable *synchronizer_owners; /* the same; an object's monitor is another lock */
    GHashTable *thread_objects;      /* the same, for the address of a java.lang.Thread */
    GHashTable *by_name;             /* to the one struct thread of that name, or nullptr */
    GHashTable *waits;
    GHashTable *initialisers; /* "Class.<clinit>" to the one struct java_thread in it, or nullptr */
    GPtrArray *initialising;  /* the threads that are in any */
};

/**
 * Whatever the verb, which producers choose freely: Actuator has a parked thread "waiting to
 * lock", and JDK 11 has one that merely waits "waiting to re-lock". The stack and state decide.
 */
static void settle_awaited(struct java_thread *record)
{
    const struct thread *thread = record->thread;
    enum java_blocking blocking = java_stack_blocking(thread->stack);
    bool blocked = thread->state == THREAD_BLOCKED;
    if (thread->stack->depth > 0)
        record->parked = blocking == JAVA_PARKS;
    bool waits = thread->state == THREAD_WAITING || thread->state == THREAD_TIMED_WAITING;
    record->entering = !record->parked && (blocked || (record->entering && !waits));
    // Compiled code may have lost the reference, and the monitor entered last is nearly always it.
    if (blocking == JAVA_OBJECT_WAIT && !record->awaited.address)
        record->awaited = record->innermost_monitor;
}

/** A thread shows as holding a monitor that it has let go of in Object.wait, or is yet to get. */
static bool is_doubtful(const struct java_thread *holder)
{
    return java_stack_blocking(holder->thread->stack) == JAVA_OBJECT_WAIT ||
           (holder->entering && !holder->awaited.address);
}

static void find_owners(struct derivation *derivation)
{
    FOR_EACH_VALUE (struct java_hold, held, derivation->java->holds) {
        struct java_thread *holder = held->holder;
        if (!held->synchronizer && held->address == holder->awaited.address)
            continue;
        GHashTable *owners =
            held->synchronizer ? derivation->synchronizer_owners : derivation->monitor_owners;
        const struct java_thread *rival = g_hash_table_lookup(owners, as_key(held->address));
        if (!rival || is_doubtful(rival))
            g_hash_table_insert(owners, as_key(held->address), holder);
    }
}

static const struct thread *owner_of(const struct derivation *derivation,
                                     const struct java_thread *record, GHashTable *owners)
{
    const struct java_thread *holder = g_hash_table_lookup(owners, as_key(record->awaited.address));
    const struct thread *named =
        record->owner_id ? dump_find_thread(derivation->java->dump, record->owner_id) : nullptr;
    if (!named && record->owner_name)
        named = g_hash_table_lookup(derivation->by_name, record->owner_name);
    const struct thread *owner = named || !holder ? named : holder->thread;
    // Only a lock that is not reentrant can stop its own holder, and monitors are reentrant.
    return owner == record->thread && !record->parked ? nullptr : owner;
}

static enum wait_kind kind_of_blocker(const struct java_thread *record)
{
    static const struct {
        const char *part;
        enum wait_kind kind;
    } blockers[] = {
        {"$ConditionObject", WAIT_SIGNAL}, {".locks.Reentrant", WAIT_LOCK},
        {".locks.StampedLock", WAIT_LOCK}, {".Semaphore$", WAIT_SEMAPHORE},
        {"Future", WAIT_FUTURE},           {"ForkJoinTask", WAIT_FUTURE},
    };
    const struct stack *stack = record->thread->stack;
    if (java_stack_waits_in(stack, "BlockingQueue.put") ||
        java_stack_waits_in(stack, "BlockingDeque.put"))
        return WAIT_QUEUE_SPACE;
    for (size_t i = 0; i < G_N_ELEMENTS(blockers); i++)
        if (scan_after(record->awaited.type, blockers[i].part))
            return blockers[i].kind;
    return WAIT_SIGNAL;
}

static struct wait *join_wait(struct derivation *derivation, struct java_thread *record,
                              enum wait_kind kind)
{
    struct dump *dump = derivation->java->dump;
    uint64_t key = hash_mix(hash_pair(kind, record->parked), record->awaited.address);
    struct wait *wait =
        record->awaited.address ? g_hash_table_lookup(derivation->waits, as_key(key)) : nullptr;
    if (!wait) {
        const char *type = record->awaited.type ?: names_string(dump->names, "java.lang.Object");
        wait = snapshot_add_wait(dump->snapshot, kind, type);
        g_hash_table_insert(derivation->waits, as_key(key), wait);
    }
    record->thread->wait = wait;
    return wait;
}

static void derive_wait(struct derivation *derivation, struct java_thread *record)
{
    const struct thread *owner = nullptr;
    enum wait_kind kind = WAIT_SIGNAL;
    if (record->entering) {
        owner = owner_of(derivation, record, derivation->monitor_owners);
        kind = WAIT_LOCK;
    } else if (!record->awaited.address || record->thread->state == THREAD_RUNNABLE) {
        return;
    } else if (record->parked) {
        owner = owner_of(derivation, record, derivation->synchronizer_owners);
        kind = owner ? WAIT_LOCK : kind_of_blocker(record);
    } else if (java_stack_waits_in(record->thread->stack, ".Thread.join")) {
        const struct java_thread *joined =
            g_hash_table_lookup(derivation->thread_objects, as_key(record->awaited.address));
        owner = joined ? joined->thread : nullptr;
        kind = WAIT_JOIN;
    }
    struct wait *wait = join_wait(derivation, record, kind);
    if (owner && wait->edges->len == 0)
        wait_add_edge(wait, (struct wait_edge){.thread = owner, .certain = true});
}

static void find_initialisers(struct derivation *derivation)
{
    derivation->initialisers = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (struct java_thread, record, derivation->java->threads) {
        const struct stack *stack = record->thread->stack;
        bool initialises = false;
        for (unsigned i = 0; i < stack->depth; i++) {
            gpointer function = (gpointer)stack->frames[i]->function;
            if (!g_str_has_suffix(function, ".<clinit>"))
                continue;
            // Two loaders can each have a class of this name.
            bool twice = g_hash_table_contains(derivation->initialisers, function);
            g_hash_table_insert(derivation->initialisers, function, twice ? nullptr : record);
            initialises = true;
        }
        if (initialises)
            g_ptr_array_add(derivation->initialising, record);
    }
}

static bool waits_for_class(const struct java_thread *record)
{
    // Older JVMs do not name the class: all they show is a runnable thread "in Object.wait()".
    const struct thread *thread = record->thread;
    return record->class_init ||
           (record->in_vm_wait && thread->state == THREAD_RUNNABLE && thread->stack->depth > 0 &&
            java_stack_blocking(thread->stack) == JAVA_NOT_BLOCKING);
}

static void add_suspects(struct wait *wait, const struct thread *waiter, const GPtrArray *suspects)
{
    if (suspects->len > MAX_CLASS_INIT_SUSPECTS)
        return;
    FOR_EACH (struct java_thread, suspect, suspects)
        if (suspect->thread != waiter)
            wait_add_edge(wait, (struct wait_edge){.thread = suspect->thread});
}

static void derive_class_wait(struct derivation *derivation, struct java_thread *record,
                              const GPtrArray *class_waiters)
{
    const struct java_thread *initialiser = nullptr;
    if (record->class_init) {
        g_autofree char *function = g_strconcat(record->class_init, ".<clinit>", nullptr);
        initialiser = g_hash_table_lookup(derivation->initialisers, function);
    }
    bool known = initialiser && initialiser != record;
    record->awaited.address = known ? from_key(record->class_init) : 0;
    record->awaited.type =
        record->class_init ?: names_string(derivation->java->dump->names, "a class");
    struct wait *wait = join_wait(derivation, record, WAIT_CLASS_INIT);
    if (known) {
        wait_add_edge(wait, (struct wait_edge){.thread = initialiser->thread, .certain = true});
        return;
    }
    add_suspects(wait, record->thread, derivation->initialising);
    // A thread that has claimed a class and waits for its superclass has no frame to show it.
    if (wait->edges->len == 0)
        add_suspects(wait, record->thread, class_waiters);
}

void java_waits_derive(struct java_dump *java)
{
    g_autoptr(GHashTable) monitor_owners = address_table_new(nullptr);
    g_autoptr(GHashTable) synchronizer_owners = address_table_new(nullptr);
    g_autoptr(GHashTable) thread_objects = address_table_new(nullptr);
    g_autoptr(GHashTable) by_name = address_table_new(nullptr);
    g_autoptr(GHashTable) waits = address_table_new(nullptr);
    g_autoptr(GPtrArray) initialising = g_ptr_array_new();
    g_autoptr(GPtrArray) class_waiters = g_ptr_array_new();
    struct derivation derivation = {java,           monitor_owners, synchronizer_owners,
                                    thread_objects, by_name,        waits,
                                    nullptr,        initialising};
    FOR_EACH (struct java_thread, record, java->threads) {
        if (!java->by_poolscope)
            settle_awaited(record);
        gpointer name = (gpointer)record->thread->name;
        if (!g_hash_table_insert(by_name, name, record->thread))
            g_hash_table_insert(by_name, name, nullptr);
        if (record->object)
            g_hash_table_insert(thread_objects, as_key(record->object), record);
    }
    find_owners(&derivation);
    FOR_EACH (struct java_thread, record, java->threads) {
        if (waits_for_class(record))
            g_ptr_array_add(class_waiters, record);
        else
            derive_wait(&derivation, record);
    }
    if (class_waiters->len == 0)
        return;
    find_initialisers(&derivation);
    FOR_EACH (struct java_thread, record, class_waiters)
        derive_class_wait(&derivation, record, class_waiters);
    g_hash_table_unref(derivation.initialisers);
}

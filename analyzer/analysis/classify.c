#include "analysis/classify.h"

#include <math.h>
#include <string.h>

#include "analysis/idle_locks.h"

struct classifier {
    const struct catalog *catalog;
    struct pattern_index *frames;
    struct pattern_index *native_frames;
    struct pattern_index *loops;
    GHashTable *by_frame; /* struct frame_kind */
    GPtrArray *by_stack;  /* struct traits; see memo_slot() */
    GHashTable *by_name;  /* struct thread_entry, or nullptr */
    GPtrArray *kinds;     /* those of by_frame; see memo_slot() */
};

struct frame_kind {
    GPtrArray *entries; /* struct frame_entry; or nullptr */
    const char *loop_kind;
    bool library;
};

static void frame_kind_free(void *pointer)
{
    struct frame_kind *kind = pointer;
    g_clear_pointer(&kind->entries, g_ptr_array_unref);
    g_free(kind);
}

struct classifier *classifier_new(const struct catalog *catalog)
{
    struct classifier *classifier = g_new(struct classifier, 1);
    *classifier = (struct classifier){catalog,
                                      pattern_index_new(),
                                      pattern_index_new(),
                                      pattern_index_new(),
                                      address_table_new(frame_kind_free),
                                      g_ptr_array_new_with_free_func(g_free),
                                      address_table_new(nullptr),
                                      g_ptr_array_new()};
    FOR_EACH (const struct frame_entry, entry, catalog->frames)
        pattern_index_add(classifier->frames, entry->match, entry);
    FOR_EACH (const struct frame_entry, entry, catalog->native_frames)
        pattern_index_add(classifier->native_frames, entry->match, entry);
    FOR_EACH (const struct executor_entry, entry, catalog->executors)
        pattern_index_add(classifier->loops, entry->loop, entry);
    return classifier;
}

void classifier_free(struct classifier *classifier)
{
    if (!classifier)
        return;
    pattern_index_free(classifier->frames);
    pattern_index_free(classifier->native_frames);
    pattern_index_free(classifier->loops);
    g_hash_table_unref(classifier->by_frame);
    g_ptr_array_unref(classifier->by_stack);
    g_hash_table_unref(classifier->by_name);
    g_ptr_array_unref(classifier->kinds);
    g_free(classifier);
}

/* Several executors share one loop. It belongs to the one whose class declares it. */
static const char *loop_kind_of(const struct classifier *classifier, const char *function)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    pattern_index_find(classifier->loops, function, found);
    if (found->len == 0)
        return nullptr;
    g_autofree char *type =
        g_strndup(function, (size_t)MAX(type_short_name(function) - function - 1, 0));
    FOR_EACH (const struct executor_entry, entry, found)
        if (patterns_match(entry->classes, type))
            return entry->kind;
    return ((const struct executor_entry *)found->pdata[0])->kind;
}

static const struct frame_kind *find_kind(struct classifier *classifier, const struct frame *frame)
{
    // A frame of the JVM is told by its function alone, and there are far fewer of those.
    const void *key = frame->module ? (const void *)frame : frame->qualified;
    if (frame->file && strchr(frame->file, '/'))
        key = frame;
    struct frame_kind *kind = g_hash_table_lookup(classifier->by_frame, key);
    if (kind)
        return kind;
    kind = g_new0(struct frame_kind, 1);
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    pattern_index_find(classifier->frames, frame->qualified, entries);
    if (frame->module) {
        pattern_index_find(classifier->native_frames, frame->function, entries);
        pattern_index_find(classifier->native_frames, frame->module, entries);
    }
    kind->entries = entries->len ? g_steal_pointer(&entries) : nullptr;
    kind->loop_kind = loop_kind_of(classifier, frame->qualified);
    kind->library = catalog_is_library_frame(classifier->catalog, frame);
    g_hash_table_insert(classifier->by_frame, (gpointer)key, kind);
    return kind;
}

static const struct frame_kind *kind_of(struct classifier *classifier, const struct frame *frame)
{
    gpointer *kind = memo_slot(classifier->kinds, frame->number);
    return *kind = *kind ?: (gpointer)find_kind(classifier, frame);
}

static bool entry_applies(const struct frame_entry *entry, const struct stack *stack, unsigned at)
{
    const struct frame *callee = at > 0 ? stack->frames[at - 1] : nullptr;
    if (entry->calls)
        return callee && patterns_match(entry->calls, callee->qualified);
    // The interpreter's own machine code lies above any frame that it runs.
    for (unsigned inner = at; entry->innermost == TRI_YES && inner-- > 0;)
        if (!stack->frames[inner]->module)
            return false;
    return true;
}

static struct tag_set tags_at(const struct frame_kind *kind, const struct stack *stack, unsigned at)
{
    struct tag_set tags = {};
    if (kind->entries)
        FOR_EACH (const struct frame_entry, entry, kind->entries)
            if (entry_applies(entry, stack, at))
                tag_set_add(&tags, entry->tag);
    return tags;
}

/* These say what a thread does at this moment, so they lapse once a task is called from there. */
static bool is_momentary(unsigned tag)
{
    return tag == TAG_FUTURE_WAIT || tag == TAG_LOCK_WAIT || tag == TAG_QUEUE_TAKE ||
           tag == TAG_FRAGILE_MAP || tag == TAG_SLEEP || tag == TAG_PARKED || tag == TAG_TASK_WAIT;
}

static void add_tags(struct traits *traits, const struct tag_set *tags)
{
    for (unsigned word = 0; word < G_N_ELEMENTS(tags->words); word++) {
        for (uint64_t bits = tags->words[word]; bits; bits &= bits - 1) {
            unsigned tag = word * 64 + (unsigned)__builtin_ctzll(bits);
            if (!traits->own || !is_momentary(tag))
                tag_set_add(&traits->tags, tag);
        }
    }
}

/* Without line information, code that was inlined into a library's template goes by that name. */
static bool is_own(const struct frame *frame, const struct frame_kind *kind,
                   const struct tag_set *tags)
{
    return !tag_set_has(tags, TAG_PLUMBING) &&
           (!kind->library || (!frame->file && tag_set_has(tags, TAG_INLINES_TASK)));
}

/* A frame that only gives the thread's role says less than its innermost one does. */
static bool tells_the_place(const struct tag_set *tags)
{
    return memcmp(tags, &(struct tag_set){}, sizeof *tags) != 0 &&
           !tag_set_has(tags, TAG_PLUMBING) && !tag_set_has(tags, TAG_REQUEST) &&
           !tag_set_has(tags, TAG_EVENT_LOOP) && !tag_set_has(tags, TAG_RUNS_TASK) &&
           !tag_set_has(tags, TAG_PERIODIC);
}

static void add_frame(struct traits *traits, const struct frame *frame, const struct tag_set *tags,
                      bool own)
{
    add_tags(traits, tags);
    if (tag_set_has(tags, TAG_CONNECTION_WAIT) && !traits->lease)
        traits->lease = frame;
    if (!own && !traits->own)
        traits->call = frame;
    if (own && traits->own_depth++ == 0)
        traits->own = frame;
}

static bool awaits_local_future(const struct tag_set *tags)
{
    return tag_set_has(tags, TAG_FUTURE_WAIT) && !tag_set_has(tags, TAG_REMOTE_WAIT) &&
           !tag_set_has(tags, TAG_CONNECTION_WAIT);
}

static void derive_traits(struct classifier *classifier, const struct stack *stack,
                          struct traits *traits)
{
    const struct frame *first_tagged = nullptr;
    bool named = false;
    for (unsigned at = 0; at < stack->depth; at++) {
        const struct frame *frame = stack->frames[at];
        const struct frame_kind *kind = kind_of(classifier, frame);
        struct tag_set tags = tags_at(kind, stack, at);
        // What a debugger cannot name at the top of a stack is nearly always a wait inside libc.
        bool nameless = frame->module && strcmp(frame->function, NAMELESS_FUNCTION) == 0;
        named |= !nameless;
        if (!named)
            tag_set_add(&tags, TAG_PARKED);
        bool own = named && is_own(frame, kind, &tags);
        bool starts_thread = frame->module && at + START_UP_FRAMES >= stack->depth;
        if (tag_set_has(&tags, TAG_DISPATCHER) && !traits->own)
            tag_set_add(&tags, TAG_IDLE);
        if ((own && !nameless && !starts_thread) || tag_set_has(&tags, TAG_DISPATCHER))
            traits->entry = frame;
        if (!first_tagged && tells_the_place(&tags))
            first_tagged = frame;
        traits->loop_kind = traits->loop_kind ?: kind->loop_kind;
        add_frame(traits, frame, &tags, own);
    }
    if (!traits->own)
        traits->call = first_tagged ?: (stack->depth ? stack->frames[0] : nullptr);
    traits->own_future_wait = traits->own && awaits_local_future(&traits->tags);
}

static const struct traits *traits_of(struct classifier *classifier, const struct stack *stack)
{
    gpointer *traits = memo_slot(classifier->by_stack, stack->number);
    if (!*traits) {
        *traits = g_new0(struct traits, 1);
        derive_traits(classifier, stack, *traits);
    }
    return *traits;
}

const struct thread_entry *classify_name(struct classifier *classifier, const char *name)
{
    gpointer entry = nullptr;
    if (!g_hash_table_lookup_extended(classifier->by_name, name, nullptr, &entry)) {
        entry = (gpointer)catalog_thread(classifier->catalog, name);
        g_hash_table_insert(classifier->by_name, (gpointer)name, entry);
    }
    return entry;
}

static bool waits_for(const struct thread *thread, enum wait_kind kind)
{
    return thread->wait && thread->wait->kind == kind;
}

/* A debugger's dump shows no states, so there the frames must tell. */
static bool is_waiting(const struct member *member)
{
    const struct thread *thread = member->thread;
    return thread->wait || thread->state >= THREAD_BLOCKED ||
           (thread->state == THREAD_UNKNOWN && member_has_tag(member, TAG_PARKED));
}

/* ACTIVITY_WAITING stands for every wait that says no more of itself. */
static enum activity activity_in_task(const struct member *member)
{
    const struct thread *thread = member->thread;
    if (waits_for(thread, WAIT_LOCK) || waits_for(thread, WAIT_CLASS_INIT) ||
        thread->state == THREAD_BLOCKED)
        return ACTIVITY_LOCK;
    if (waits_for(thread, WAIT_SOCKET) || waits_for(thread, WAIT_PIPE) ||
        waits_for(thread, WAIT_DISK) || member_has_tag(member, TAG_IO))
        return ACTIVITY_IO;
    if (!is_waiting(member) || thread->global_lock != GLOBAL_LOCK_NONE)
        return member->standing ? ACTIVITY_WAITING : ACTIVITY_RUNNING;
    if (member_has_tag(member, TAG_CONNECTION_WAIT) || waits_for(thread, WAIT_RESOURCE))
        return ACTIVITY_CONNECTION;
    if (member_has_tag(member, TAG_REMOTE_WAIT))
        return ACTIVITY_IO;
    if (member_has_tag(member, TAG_FUTURE_WAIT) || waits_for(thread, WAIT_FUTURE) ||
        waits_for(thread, WAIT_JOIN))
        return ACTIVITY_FUTURE;
    if (waits_for(thread, WAIT_SEMAPHORE))
        return ACTIVITY_CONNECTION;
    return member_has_tag(member, TAG_LOCK_WAIT) ? ACTIVITY_LOCK : ACTIVITY_WAITING;
}

/* Outside a known executor, a wait that could be one for work is taken as one. */
static bool could_await_work(const struct member *member, enum activity activity)
{
    const struct thread *thread = member->thread;
    if (member->standing)
        return true;
    if (waits_for(thread, WAIT_SEMAPHORE))
        return activity == ACTIVITY_CONNECTION && !member_has_tag(member, TAG_CONNECTION_WAIT) &&
               thread->wait->edges->len == 0;
    if (activity != ACTIVITY_WAITING || waits_for(thread, WAIT_QUEUE_SPACE))
        return false;
    // A sleep in the thread's own main function paces a loop; one further in belongs to a task.
    return !member_has_tag(member, TAG_SLEEP) || member->traits->own_depth <= 1 ||
           member_has_tag(member, TAG_PACING);
}

static enum activity activity_of(const struct member *member)
{
    const struct thread *thread = member->thread;
    if (member_has_tag(member, TAG_ACCEPTOR) || member_has_tag(member, TAG_SELECTOR) ||
        member_has_tag(member, TAG_RESERVED))
        return ACTIVITY_SUPPORT;
    if (member_has_tag(member, TAG_IDLE))
        return thread->busy == TRI_YES ? ACTIVITY_RUNNING : ACTIVITY_IDLE;
    if (thread->busy == TRI_NO || thread->internal ||
        (thread->stack->depth == 0 && thread->stack->end == STACK_COMPLETE && !thread->is_virtual))
        return ACTIVITY_IDLE;
    enum activity activity = activity_in_task(member);
    if (thread->stack->end == STACK_DENIED)
        return activity;
    bool in_task = thread->executor || thread->busy == TRI_YES || thread->is_virtual ||
                   member->traits->loop_kind || member_has_tag(member, TAG_DISPATCHER) ||
                   member_has_tag(member, TAG_REQUEST) || member_has_tag(member, TAG_EVENT_LOOP);
    return !in_task && could_await_work(member, activity) ? ACTIVITY_IDLE : activity;
}

/* Carriers that were added for a blocking call linger, but get no work while enough are active. */
static void set_spare_carriers_aside(struct diagnosis *diagnosis, const struct executor *scheduler)
{
    g_autoptr(GPtrArray) idle = g_ptr_array_new();
    int64_t active = 0;
    FOR_EACH (const struct thread, thread, diagnosis->snapshot->threads) {
        struct member *member =
            thread->executor == scheduler ? member_of(diagnosis, thread) : nullptr;
        active += member && member->mounted;
        if (member && member->activity == ACTIVITY_IDLE)
            g_ptr_array_add(idle, member);
    }
    FOR_EACH (struct member, member, idle)
        if (scheduler->max != UNKNOWN && active >= scheduler->max)
            member->activity = ACTIVITY_SUPPORT;
}

void classify_members(struct classifier *classifier, struct diagnosis *diagnosis)
{
    FOR_EACH (const struct thread, thread, diagnosis->snapshot->threads) {
        struct member *member = member_of(diagnosis, thread);
        member->thread = thread;
        member->traits = traits_of(classifier, thread->stack);
        member->cpu_cores = NAN;
        member->standing =
            !member_has_tag(member, TAG_CONNECTION_WAIT) &&
            !member_has_tag(member, TAG_REMOTE_WAIT) && thread->state != THREAD_BLOCKED &&
            (member_has_tag(member, TAG_EXPECTED_WAIT) ||
             (member_has_tag(member, TAG_QUEUE_TAKE) && !member_has_tag(member, TAG_FUTURE_WAIT) &&
              !waits_for(thread, WAIT_FUTURE) && is_waiting(member)));
        member->activity = activity_of(member);
    }
    idle_locks_find(diagnosis);
    FOR_EACH (const struct thread, thread, diagnosis->snapshot->threads) {
        if (!thread->carrier)
            continue;
        struct member *carrier = member_of(diagnosis, thread->carrier);
        carrier->mounted = member_of(diagnosis, thread);
        carrier->activity = MIN(carrier->mounted->activity, ACTIVITY_WAITING);
    }
    FOR_EACH (const struct executor, executor, diagnosis->snapshot->executors)
        if (executor->carries_virtual && executor->queued > 0)
            set_spare_carriers_aside(diagnosis, executor);
}

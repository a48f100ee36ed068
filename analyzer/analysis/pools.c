/* Groups threads into pools, and knows each pool again in the next sample. */
#include <string.h>

#include "analysis/classify.h"
#include "analysis/state.h"
#include "analysis/stem.h"
#include "base/tally.h"

/* The threads of one name, or of one entry point. */
struct family {
    const char *name;
    const struct thread_entry *entry;
    enum grouping grouped_by;
    bool numbered;
    GPtrArray *strays;      /* its members that work for no executor */
    struct pool *executors; /* the pool of that name, if there is exactly one */
    unsigned executor_count;
};

struct grouper {
    struct classifier *classifier;
    struct diagnosis *diagnosis;
    GHashTable *by_name;
    GPtrArray *families;
    GString *stem;
    GString *key;
    const struct thread *last; /* threads come in long runs of one family */
    struct family *last_family;
};

static struct pool *pool_new(struct diagnosis *diagnosis, enum grouping grouped_by)
{
    struct pool *pool = arena_alloc(diagnosis->arena, sizeof *pool);
    pool->grouped_by = grouped_by;
    pool->members = arena_list(diagnosis->arena);
    g_ptr_array_add(diagnosis->pools, pool);
    return pool;
}

static void join(struct pool *pool, struct member *member)
{
    member->pool = pool;
    g_ptr_array_add(pool->members, member);
    pool->activities[member->activity]++;
}

static struct family *family_named(struct grouper *grouper, const struct family *like,
                                   const char *qualifier)
{
    struct arena *arena = grouper->diagnosis->arena;
    g_string_append(g_string_append_c(g_string_assign(grouper->key, like->name), '\n'), qualifier);
    struct family *family = g_hash_table_lookup(grouper->by_name, grouper->key->str);
    if (!family) {
        family = arena_alloc(arena, sizeof *family);
        *family = *like;
        family->name = arena_string(arena, like->name);
        family->strays = arena_list(arena);
        g_hash_table_insert(grouper->by_name, arena_string(arena, grouper->key->str), family);
        g_ptr_array_add(grouper->families, family);
    }
    family->numbered |= like->numbered;
    return family;
}

/* Failing a frame of the application or of a known pool, the first past the start-up code. */
static const struct frame *entry_frame(const struct member *member)
{
    const struct stack *stack = member->thread->stack;
    if (stack->depth == 0 || !stack_is_whole(stack))
        return nullptr;
    return member->traits->entry
               ?: stack->frames[stack->depth - 1 - MIN(stack->depth - 1, START_UP_FRAMES)];
}

/* A library's template that holds the application's code is named by its innermost argument. */
static const char *entry_name(struct grouper *grouper, const struct frame *frame)
{
    const char *name = frame_short_name(frame);
    const char *close = strchr(name, '>');
    const char *open = close ? memrchr(name, '<', (size_t)(close - name)) : nullptr;
    if (!open || !strstr(open, "{lambda") ||
        !catalog_is_library_frame(grouper->diagnosis->catalog, frame))
        return name;
    g_string_truncate(grouper->stem, 0);
    return g_string_append_len(grouper->stem, open + 1, close - open - 1)->str;
}

/*
 * Unnamed workers of one kind of executor go together, or the busy ones would seem a pool with none
 * idle. Those that wait on futures do not: an idle worker of their own pool would end the wait.
 */
static struct family *unnamed_family(struct grouper *grouper, const struct member *member)
{
    const struct thread *thread = member->thread;
    struct family like = {.grouped_by = GROUPED_BY_ENTRY, .numbered = thread->is_virtual};
    const struct frame *frame = entry_frame(member);
    if (thread->is_virtual && thread->task)
        like.name = type_short_name(thread->task);
    else if (!thread->is_virtual && member->traits->loop_kind && !member->traits->own_future_wait)
        like.name = member->traits->loop_kind;
    else if (frame)
        like.name = entry_name(grouper, frame);
    else
        like.name = thread->is_virtual ? "virtual threads" : thread->name;
    return family_named(grouper, &like, thread->is_virtual ? thread->group ?: "virtual" : "entry");
}

static struct family *find_family(struct grouper *grouper, const struct member *member)
{
    const struct thread *thread = member->thread;
    if (thread->unnamed || !*thread->name)
        return unnamed_family(grouper, member);
    struct family like = {.grouped_by = GROUPED_BY_NAME};
    like.entry = classify_name(grouper->classifier, thread->name);
    like.numbered = stem_of(grouper->stem, thread->name, like.entry);
    like.name = grouper->stem->str;
    bool loner = like.entry && like.entry->is_pool == TRI_NO;
    const char *qualifier = loner ? "loner" : "";
    return family_named(grouper, &like,
                        thread->is_virtual ? thread->group ?: "virtual" : qualifier);
}

static bool are_siblings(const struct thread *one, const struct thread *other)
{
    if (one->is_virtual != other->is_virtual || one->unnamed != other->unnamed ||
        one->group != other->group)
        return false;
    if (one->unnamed || !*one->name || !*other->name)
        return one->is_virtual && one->name == other->name && one->task && one->task == other->task;
    size_t prefix = strlen(one->name);
    while (prefix > 0 && g_ascii_isdigit(one->name[prefix - 1]))
        prefix--;
    if (!one->name[prefix] || strncmp(one->name, other->name, prefix) != 0)
        return false;
    const char *number = other->name + prefix;
    return *number && !number[strspn(number, "0123456789")];
}

static struct family *family_of(struct grouper *grouper, const struct member *member)
{
    if (!grouper->last || !are_siblings(grouper->last, member->thread)) {
        grouper->last = member->thread;
        grouper->last_family = find_family(grouper, member);
    }
    return grouper->last_family;
}

/* The whole words that all the workers' names start with; nullptr if there are none. */
static const char *shared_start(struct arena *arena, const struct pool *pool)
{
    const char *first = ((const struct member *)pool->members->pdata[0])->thread->name;
    size_t length = strcspn(first, G_CSET_DIGITS);
    FOR_EACH (const struct member, member, pool->members)
        while (strncmp(first, member->thread->name, length) != 0)
            length--;
    while (length > 0 && (g_ascii_isalnum(first[length]) || (guchar)first[length] > 127 ||
                          !g_ascii_isalnum(first[length - 1])))
        length--;
    return length ? arena_printf(arena, "%.*s", (int)length, first) : nullptr;
}

/* Some workers are renamed while busy, so the name is the one that most of them have. */
static void name_executor_pool(struct arena *arena, struct pool *pool,
                               struct family *const *families)
{
    g_autoptr(Tally) tally = tally_new();
    FOR_EACH (const struct member, member, pool->members)
        tally_add(tally, families[member->thread->index], 1);
    struct family *family = (struct family *)tally_top(tally).item;
    pool->name = family ? family->name : pool->executor->name ?: pool->executor->kind;
    if (!family)
        return;
    if (tally_top(tally).count == 1 && pool->members->len > 1 && !family->entry)
        pool->name = shared_start(arena, pool) ?: pool->name;
    pool->entry = family->entry;
    family->executors = family->executor_count++ == 0 ? pool : nullptr;
}

static void gather_strays(struct diagnosis *diagnosis, const struct family *family)
{
    g_autoptr(GPtrArray) rest = g_ptr_array_new();
    FOR_EACH (struct member, member, family->strays) {
        const struct stack *stack = member->thread->stack;
        // A worker that is starting, ending or unread cannot be told from its stack.
        bool obscure = !stack_is_whole(stack) || (!member->traits->own && stack->depth <= 3);
        if (family->executors && (obscure || member->activity == ACTIVITY_SUPPORT))
            join(family->executors, member);
        else if (stack->depth > 0 || !stack_is_whole(stack) || member->thread->is_virtual)
            g_ptr_array_add(rest, member);
    }
    if (rest->len == 0 || (family->entry && family->entry->is_pool == TRI_NO))
        return;
    const struct member *first = rest->pdata[0];
    if (rest->len == 1 && !family->numbered && !first->traits->loop_kind)
        return;
    struct pool *pool =
        pool_new(diagnosis, first->thread->group ? GROUPED_BY_EXECUTOR : family->grouped_by);
    pool->name = family->name;
    pool->entry = family->entry;
    FOR_EACH (struct member, member, rest) {
        join(pool, member);
        if (member->thread->executor)
            diagnosis->pool_of[member->thread->executor->index] = pool;
    }
}

static struct pool *executor_pool(struct diagnosis *diagnosis, const struct executor *executor)
{
    struct pool **pool = &diagnosis->pool_of[executor->index];
    if (!*pool) {
        *pool = pool_new(diagnosis, GROUPED_BY_EXECUTOR);
        (*pool)->executor = executor;
    }
    return *pool;
}

static void group(struct classifier *classifier, struct diagnosis *diagnosis)
{
    const struct snapshot *snapshot = diagnosis->snapshot;
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    g_autoptr(GString) stem = g_string_new(nullptr);
    g_autoptr(GString) key = g_string_new(nullptr);
    g_autofree struct family **families = g_new0(struct family *, snapshot->threads->len + 1);
    struct grouper grouper = {classifier, diagnosis, by_name, all, stem, .key = key};
    FOR_EACH (const struct thread, thread, snapshot->threads) {
        struct member *member = member_of(diagnosis, thread);
        if (thread->internal)
            continue;
        struct family *family = families[thread->index] = family_of(&grouper, member);
        if (thread->executor && !(family->entry && family->entry->executor_per_thread == TRI_YES))
            join(executor_pool(diagnosis, thread->executor), member);
        else
            g_ptr_array_add(family->strays, member);
    }
    FOR_EACH (struct pool, pool, diagnosis->pools)
        name_executor_pool(diagnosis->arena, pool, families);
    FOR_EACH (const struct family, family, all)
        gather_strays(diagnosis, family);
    FOR_EACH (const struct executor, executor, snapshot->executors)
        if (!diagnosis->pool_of[executor->index])
            name_executor_pool(diagnosis->arena, executor_pool(diagnosis, executor), families);
}

static bool claim(struct analysis *analysis, uint64_t key)
{
    struct pool_track *track = key ? memo_find(analysis->pools, key) : nullptr;
    if (!track || track->claimed_at == analysis->samples)
        return false;
    track->claimed_at = analysis->samples;
    return true;
}

static uint64_t key_by_workers(struct analysis *analysis, const struct pool *pool)
{
    FOR_EACH (const struct member, member, pool->members) {
        if (member->thread->is_virtual)
            break;
        const struct thread_track *track = memo_find(analysis->threads, member->thread->id);
        if (track && claim(analysis, track->pool_key))
            return track->pool_key;
    }
    return 0;
}

/* Addresses change with each collection, so a pool is known by its workers, or else its name. */
static void identify(struct analysis *analysis, struct diagnosis *diagnosis)
{
    g_autofree uint64_t *keys = g_new0(uint64_t, diagnosis->pools->len + 1);
    FOR_EACH (const struct pool, pool, diagnosis->pools)
        keys[pool_at] = key_by_workers(analysis, pool);
    FOR_EACH (struct pool, pool, diagnosis->pools) {
        uint64_t *by_name = memo_use(analysis->pool_names, g_str_hash(pool->name), nullptr);
        uint64_t key = keys[pool_at]
                           ?: claim(analysis, *by_name) ? *by_name
                                                        : ++analysis->next_pool_id;
        struct pool_track *track = memo_use(analysis->pools, key, nullptr);
        *track = (struct pool_track){.points = track->points ?: ARRAY_OF(struct pool_point),
                                     .claimed_at = analysis->samples};
        *by_name = key;
        pool->track = track;
        pool->id = arena_printf(diagnosis->arena, "p%" G_GUINT64_FORMAT, key);
        pool->subject = subject_new(diagnosis, SCOPE_POOL, key, pool->name);
        pool->subject->pool = pool;
        FOR_EACH (struct member, member, pool->members)
            if (member->activity != ACTIVITY_SUPPORT)
                g_ptr_array_add(pool->subject->members, member);
    }
}

void pools_group(struct analysis *analysis, struct diagnosis *diagnosis)
{
    group(analysis->classifier, diagnosis);
    identify(analysis, diagnosis);
}

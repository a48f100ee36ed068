#include "tui/match.h"

#include <string.h>

enum {
    RECENT_ITEMS = 256,
};

struct matcher {
    const char *query;
    size_t length;
    char starts[3];    /* its first byte, in either case */
    GHashTable *known; /* stacks and interned names, to their enum tristate */
    /* Spares a million threads, which share a few items, a lookup each. */
    struct {
        const void *item;
        enum tristate matches;
    } recent[RECENT_ITEMS];
};

struct matcher *matcher_new(struct arena *arena, const char *query)
{
    struct matcher *matcher = arena_alloc(arena, sizeof *matcher);
    matcher->query = arena_string(arena, query);
    matcher->length = strlen(query);
    matcher->starts[0] = g_ascii_tolower(*query);
    matcher->starts[1] = g_ascii_toupper(*query);
    matcher->known =
        arena_keep(arena, address_table_new(nullptr), (GDestroyNotify)g_hash_table_unref);
    return matcher;
}

/* strcasestr() prepares its query anew for each text, which takes longer than a short name does. */
bool match_text(const struct matcher *matcher, const char *text)
{
    if (!matcher)
        return true;
    for (; text && (text = strpbrk(text, matcher->starts)); text++)
        if (strncasecmp(text, matcher->query, matcher->length) == 0)
            return true;
    return false;
}

bool match_frame(const struct matcher *matcher, const struct frame *frame)
{
    return match_text(matcher, frame->function) || match_text(matcher, frame->file);
}

static enum tristate recall(struct matcher *matcher, const void *item)
{
    auto recent = &matcher->recent[address_hash(item) % RECENT_ITEMS];
    if (recent->item != item || !recent->matches) {
        recent->item = item;
        recent->matches = (enum tristate)from_key(g_hash_table_lookup(matcher->known, item));
    }
    return recent->matches;
}

static bool remember(struct matcher *matcher, const void *item, bool matches)
{
    g_hash_table_insert(matcher->known, (gpointer)item, as_key(tristate_of(matches)));
    return matches;
}

static bool match_shared_text(struct matcher *matcher, const char *text)
{
    enum tristate known = text ? recall(matcher, text) : TRI_NO;
    return known ? known == TRI_YES : remember(matcher, text, match_text(matcher, text));
}

static bool match_stack(struct matcher *matcher, const struct stack *stack)
{
    enum tristate known = recall(matcher, stack);
    if (known)
        return known == TRI_YES;
    bool matches = false;
    for (unsigned i = 0; i < stack->depth && !matches; i++)
        matches = match_shared_text(matcher, stack->frames[i]->function) ||
                  match_shared_text(matcher, stack->frames[i]->file);
    return remember(matcher, stack, matches);
}

bool match_member(struct matcher *matcher, const struct member *member)
{
    const struct thread *thread = member->thread;
    return !matcher || match_stack(matcher, thread->stack) ||
           match_shared_text(matcher, thread->task) ||
           (member->pool && match_shared_text(matcher, member->pool->name)) ||
           match_text(matcher, thread->name);
}

bool match_any_member(struct matcher *matcher, const GPtrArray *members)
{
    FOR_EACH (const struct member, member, members)
        if (match_member(matcher, member))
            return true;
    return !matcher;
}

bool match_pool(struct matcher *matcher, const struct pool *pool)
{
    return match_text(matcher, pool->name) ||
           match_text(matcher, subject_text(pool->subject, FACT_POOL_KIND)) ||
           match_any_member(matcher, pool->members);
}

bool match_finding(struct matcher *matcher, const struct finding *finding)
{
    return match_text(matcher, finding->rule->id) || match_text(matcher, finding->summary) ||
           match_any_member(matcher, finding->members);
}

#include "report/fold.h"

static int busiest_first(const void *left_fold, const void *right_fold)
{
    const GPtrArray *left = ((const struct fold *)left_fold)->members;
    const GPtrArray *right = ((const struct fold *)right_fold)->members;
    int order = member_is_busy(right->pdata[0]) - member_is_busy(left->pdata[0]);
    return order ?: (int)right->len - (int)left->len;
}

GArray *fold_stacks(struct arena *arena, const GPtrArray *members)
{
    g_autoptr(GHashTable) by_stack = address_table_new(nullptr);
    GArray *folds = arena_array(arena, sizeof(struct fold));
    FOR_EACH (struct member, member, members) {
        const struct stack *stack = member->thread->stack;
        GPtrArray *alike = g_hash_table_lookup(by_stack, stack);
        if (!alike) {
            alike = arena_list(arena);
            g_hash_table_insert(by_stack, (gpointer)stack, alike);
            g_array_append_vals(folds, &(struct fold){stack, alike}, 1);
        }
        g_ptr_array_add(alike, member);
    }
    g_array_sort(folds, busiest_first);
    return folds;
}

static gpointer place_of(const struct member *member, bool by_pool)
{
    const struct member *actor = member->mounted ?: member;
    const struct wait *wait = actor->thread->wait;
    uint64_t key = hash_mix(member->activity, from_key(actor->traits->own));
    // Running threads are at a different line each time that they are seen.
    if (member->activity == ACTIVITY_RUNNING && actor->traits->own)
        key = hash_mix(0, from_key(actor->traits->own->function));
    else if (actor->traits->call)
        key = hash_mix(key, from_key(actor->traits->call->function));
    if (by_pool)
        key = hash_mix(hash_mix(key, from_key(member->pool)), wait ? from_key(wait->name) : 0);
    return as_key(key);
}

static int largest_first(const void *left, const void *right)
{
    return (int)(*(GPtrArray *const *)right)->len - (int)(*(GPtrArray *const *)left)->len;
}

GPtrArray *fold_places(struct arena *arena, const GPtrArray *members, bool by_pool)
{
    g_autoptr(GHashTable) by_place = address_table_new(nullptr);
    GPtrArray *folds = arena_list(arena);
    FOR_EACH (struct member, member, members) {
        gpointer place = place_of(member, by_pool);
        GPtrArray *alike = g_hash_table_lookup(by_place, place);
        if (!alike) {
            alike = arena_list(arena);
            g_hash_table_insert(by_place, place, alike);
            g_ptr_array_add(folds, alike);
        }
        g_ptr_array_add(alike, member);
    }
    g_ptr_array_sort(folds, largest_first);
    return folds;
}

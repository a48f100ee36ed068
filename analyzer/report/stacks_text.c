/* `stacks` by pool: for people, and folded for flame graphs. */
#include "base/tally.h"
#include "base/text.h"
#include "report/fold.h"
#include "report/phrases.h"
#include "report/stack_lines.h"
#include "report/stacks.h"
#include "report/text_threads.h"

enum {
    THREADS_NAMED = 3,
};

static GPtrArray *members_outside_pools(const struct diagnosis *diagnosis)
{
    GPtrArray *members = g_ptr_array_new();
    FOR_EACH_MEMBER (member, diagnosis)
        if (!member->pool && !diagnosis->narrowed)
            g_ptr_array_add(members, member);
    return members;
}

static const char *peer_or_owner(const struct member *member)
{
    const struct wait *wait = member->thread->wait;
    if (!wait || wait->edges->len != 1)
        return wait ? wait->name : nullptr;
    const struct wait_edge *edge = &g_array_index(wait->edges, struct wait_edge, 0);
    return edge->thread && edge->certain ? thread_label(edge->thread) : nullptr;
}

static void append_awaited(GString *text, const struct fold *fold)
{
    g_autoptr(Tally) tally = tally_new();
    g_autoptr(GPtrArray) awaited = g_ptr_array_new();
    FOR_EACH (const struct member, member, fold->members)
        if (peer_or_owner(member))
            tally_add(tally, peer_or_owner(member), 1);
    FOR_EACH_VALUE (const struct tally_entry, entry, tally->entries)
        g_ptr_array_add(awaited, (gpointer)entry->item);
    if (awaited->len > 0)
        text_append_list(g_string_append(text, "; waiting for "), awaited, THREADS_NAMED);
}

static void write_fold(FILE *out, struct stack_lines *lines, const struct fold *fold)
{
    const struct member *first = fold->members->pdata[0];
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GString) text = g_string_new("  ");
    g_ptr_array_set_size(names, (int)fold->members->len);
    for (guint i = 0; i < MIN(names->len, THREADS_NAMED); i++)
        names->pdata[i] =
            (gpointer)thread_label(((const struct member *)fold->members->pdata[i])->thread);
    phrase_count(text, names->len, first->thread->is_virtual ? "virtual thread" : "thread");
    g_string_append_printf(text, ", %s (%s): ", activity_names[first->activity],
                           thread_state_name(first->thread->state));
    text_append_list(text, names, THREADS_NAMED);
    append_awaited(text, fold);
    if (first->mounted)
        g_string_append_printf(text, "; carrying %s", thread_label(first->mounted->thread));
    if (first->thread->global_lock == GLOBAL_LOCK_HELD)
        g_string_append(text, "; holds the interpreter's lock");
    fprintf(out, "%s\n", text->str);
    stack_lines_write(lines, out, fold->stack, "");
}

static void write_section(FILE *out, struct stack_lines *lines, const struct pool *pool,
                          const GPtrArray *members)
{
    if (members->len == 0 && !pool)
        return;
    struct arena *arena = arena_new();
    g_autoptr(GString) title = g_string_new(pool ? pool->name : "Outside any pool");
    phrase_count(g_string_append(title, ": "), members->len, "thread");
    if (pool && pool->executor)
        g_string_append_printf(title, ", %s", pool->executor->kind);
    fprintf(out, "\n%s\n", title->str);
    const GArray *folds = fold_stacks(arena, members);
    FOR_EACH_VALUE (const struct fold, fold, folds)
        write_fold(out, lines, fold);
    arena_free(arena);
}

void report_stacks_text(FILE *out, const struct diagnosis *diagnosis)
{
    g_autoptr(StackLines) lines = stack_lines_new("    ");
    g_autoptr(GPtrArray) others = members_outside_pools(diagnosis);
    g_autoptr(GString) title = g_string_new(nullptr);
    phrase_count(title, diagnosis->snapshot->threads->len, "thread");
    phrase_source(g_string_append(title, " ("), diagnosis);
    text_threads_append_fatal(g_string_append(title, ")\n"), diagnosis);
    fputs(title->str, out);
    FOR_EACH (const struct pool, pool, diagnosis->pools)
        write_section(out, lines, pool, pool->members);
    write_section(out, lines, nullptr, others);
}

static void write_folded_word(FILE *out, const char *word)
{
    for (; *word; word++)
        fputc_unlocked(*word == ';' ? ':' : *word, out);
}

static void write_folded(FILE *out, const char *root, const struct stack *stack, unsigned count)
{
    write_folded_word(out, root);
    if (!stack_is_whole(stack))
        fputs(";[incomplete]", out);
    for (unsigned at = stack->depth; at-- > 0;) {
        fputc_unlocked(';', out);
        write_folded_word(out, stack->frames[at]->function);
    }
    fprintf(out, " %u\n", count);
}

void report_stacks_folded(FILE *out, const struct diagnosis *diagnosis)
{
    struct arena *arena = arena_new();
    g_autoptr(GPtrArray) others = members_outside_pools(diagnosis);
    FOR_EACH (const struct pool, pool, diagnosis->pools) {
        const GArray *folds = fold_stacks(arena, pool->members);
        FOR_EACH_VALUE (const struct fold, fold, folds)
            write_folded(out, pool->name, fold->stack, fold->members->len);
    }
    FOR_EACH (const struct member, member, others)
        write_folded(out, thread_label(member->thread), member->thread->stack, 1);
    arena_free(arena);
}

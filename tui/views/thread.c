/* One thread: its state, whom it waits for, who waits for it, its stack and thread-locals. */
#include <math.h>

#include "base/text.h"
#include "tui/parts/facts.h"
#include "tui/parts/stacks.h"
#include "tui/parts/threads.h"
#include "tui/views/views.h"

enum {
    EDGES_SHOWN = 32,
    WAIT_LEVELS = 3,
};

static void add_state(struct page *page, const struct member *member)
{
    const struct thread *thread = member->thread;
    GString *text = g_string_new(activity_names[member->activity]);
    if (thread->state)
        g_string_append_printf(text, " (%s)", thread_state_name(thread->state));
    if (member->stuck_for_good)
        g_string_append(text, ", stuck for good");
    if (member->motionless == TRI_YES)
        text_append_seconds(g_string_append(text, ", seen still for "), member->motionless_s);
    if (!isnan(member->cpu_cores))
        g_string_append_printf(text, ", %.0f%% of a core", 100 * (double)member->cpu_cores);
    facts_add_text(page, NO_LINK, "state", arena_take(page->arena, text));
}

static void add_identity(struct page *page, const struct member *member)
{
    const struct thread *thread = member->thread;
    GString *text = g_string_new(thread_label(thread));
    if (thread->tid)
        g_string_append_printf(text, ", tid %d", thread->tid);
    g_string_append(text, thread->is_virtual ? ", virtual" : "");
    g_string_append(text, thread->daemon && !thread->is_virtual ? ", daemon" : "");
    g_string_append(text, thread->pin ? ", pinned" : "");
    facts_add_text(page, NO_LINK, "thread", arena_take(page->arena, text));
    add_state(page, member);
    if (member->pool)
        facts_add_text(page, link_to_pool(member->pool), "pool", member->pool->name);
    facts_add_text(page, NO_LINK, "task", thread->task);
    if (thread->carrier)
        facts_add_text(page, link_to_thread(thread->carrier), "carried by",
                       thread_label(thread->carrier));
    if (member->mounted)
        facts_add_text(page, link_to_thread(member->mounted->thread), "carries",
                       thread_label(member->mounted->thread));
}

static void add_edges(struct page *page, const struct wait *wait, unsigned level, unsigned *shown)
{
    FOR_EACH_VALUE (const struct wait_edge, edge, wait->edges) {
        if (++*shown > EDGES_SHOWN)
            return;
        const char *label = edge->certain ? "depends on" : "may depend on";
        const struct pool *pool =
            edge->executor ? page->sample->diagnosis->pool_of[edge->executor->index] : nullptr;
        if (edge->thread)
            facts_add_text(page, link_to_thread(edge->thread),
                           wait->kind == WAIT_LOCK ? "held by" : label, thread_label(edge->thread));
        else if (pool)
            facts_add_text(page, link_to_pool(pool), label,
                           arena_printf(page->arena, "%s in the queue of %s",
                                        edge->task ?: "a task", pool->name));
        else if (edge->wait && level < WAIT_LEVELS)
            add_edges(page, edge->wait, level + 1, shown);
    }
}

static void add_wait(struct page *page, const struct thread *thread)
{
    const struct wait *wait = thread->wait;
    GString *text = g_string_new(wait->type ?: "something");
    if (wait->name)
        g_string_append_printf(text, " %s", wait->name);
    g_string_append(text, thread->wait_timed || wait->has_timeout ? ", with a timeout" : "");
    g_string_append(text, wait->owner_died ? ", whose owner has died" : "");
    facts_add_text(page, NO_LINK, "waits for", arena_take(page->arena, text));
    unsigned shown = 0;
    add_edges(page, wait, 0, &shown);
    if (shown > EDGES_SHOWN)
        facts_add_text(page, NO_LINK, "", "and more");
}

static void add_locals(struct page *page, const struct thread *thread)
{
    if (!thread->locals || thread->locals->len == 0)
        return;
    page_heading(page, "Thread-locals");
    FOR_EACH_VALUE (const struct local_values, local, thread->locals) {
        g_autoptr(GString) size = g_string_new(local->size_cut ? ">" : "");
        value_append(size,
                     (struct value){.known = local->bytes >= 0, .number = (double)local->bytes},
                     UNIT_BYTES);
        struct line *line = page_line(page, NO_LINK);
        line_printf(line, STYLE_PLAIN, "%10s  ", size->str);
        line_add(line, STYLE_STRONG, local->type);
        if (local->count > 1)
            line_printf(line, STYLE_PLAIN, " x%u", local->count);
        line_printf(line, STYLE_FAINT, "  %s", local->key_collected ? "key collected" : local->field ?: "");
    }
}

static void add_waiters(struct page *page, const struct thread *thread)
{
    const struct diagnosis *diagnosis = page->sample->diagnosis;
    bool *ends = arena_alloc(page->arena, diagnosis->snapshot->waits->len);
    bool any = false;
    FOR_EACH (const struct wait, wait, diagnosis->snapshot->waits)
        FOR_EACH_VALUE (const struct wait_edge, edge, wait->edges)
            if (edge->thread == thread)
                any = ends[wait->index] = true;
    if (!any)
        return;
    GPtrArray *waiters = arena_list(page->arena);
    FOR_EACH (const struct thread, other, diagnosis->snapshot->threads)
        if (other->wait && ends[other->wait->index])
            g_ptr_array_add(waiters, member_of(diagnosis, other));
    if (waiters->len > 0) {
        page_heading(page, "Waiting for this thread");
        threads_add(page, waiters);
    }
}

static void build(struct page *page)
{
    const struct member *member = sample_thread(page->sample, page->place->link.key);
    if (!member) {
        page_note(page, "This thread is not in this sample.");
        return;
    }
    page->title = thread_label(member->thread);
    add_identity(page, member);
    if (member->thread->wait)
        add_wait(page, member->thread);
    page_heading(page, "Stack");
    stacks_add_frames(page, member, NO_LINK, true);
    add_locals(page, member->thread);
    add_waiters(page, member->thread);
}

const struct view thread_view = {.title = "Thread", .build = build};

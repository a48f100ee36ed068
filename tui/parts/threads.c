#include "tui/parts/threads.h"

#include <math.h>

#include "base/limits.h"
#include "base/text.h"
#include "tui/match.h"
#include "tui/parts/gauges.h"
#include "tui/parts/table.h"
#include "tui/views/views.h"

const char *threads_name(const void *member)
{
    return thread_label(((const struct member *)member)->thread);
}

static const char *pool_name(const void *item)
{
    const struct member *member = item;
    return member->pool ? member->pool->name : nullptr;
}

static double busiest(const void *item)
{
    return -(double)((const struct member *)item)->activity;
}

static double cpu(const void *item)
{
    return ((const struct member *)item)->cpu_cores;
}

static double still_s(const void *item)
{
    const struct member *member = item;
    return member->motionless == TRI_YES && member_is_busy(member) ? member->motionless_s : NAN;
}

static const char *function(const void *item)
{
    const struct frame *frame = member_frame(item);
    return frame ? frame_short_name(frame) : nullptr;
}

static void draw_mark(struct cell *cell)
{
    const struct member *member = cell->item;
    gauge_severity(cell->line, member->stuck_for_good ? SEVERITY_CRITICAL : SEVERITY_NONE);
}

static void draw_activity(struct cell *cell)
{
    gauge_activity(cell->line, ((const struct member *)cell->item)->activity);
}

static void draw_cpu(struct cell *cell)
{
    gauge_percent(cell->line, cpu(cell->item));
}

static void draw_still(struct cell *cell)
{
    double seconds = still_s(cell->item);
    if (seconds >= 1000)
        line_printf(cell->line, STYLE_PLAIN, "%.0f m", seconds / 60);
    else if (seconds >= 1)
        line_printf(cell->line, STYLE_PLAIN, "%.0f s", seconds);
}

void threads_draw_place(struct line *line, const struct member *member)
{
    const struct frame *frame = member_frame(member);
    g_autoptr(GString) text = g_string_new(nullptr);
    if (frame)
        frame_append_short(text, frame);
    bool own = frame && frame == (member->mounted ?: member)->traits->own;
    line_add(line, own ? STYLE_STRONG : STYLE_FAINT, text->str);
}

static void draw_place(struct cell *cell)
{
    threads_draw_place(cell->line, cell->item);
}

void threads_identify(struct row *row)
{
    row->member = row->item;
    row->link = link_to_thread(row->member->thread);
    row->key = hash_mix(1, row->member->thread->id);
}

static const struct table table = {
    .columns =
        {
            {"", 2, .draw = draw_mark},
            {"THREAD", WIDTH_OF_TEXT, .text = threads_name},
            {"POOL", WIDTH_OF_TEXT, 130, .text = pool_name},
            {"STATE", 12, .number = busiest, .draw = draw_activity},
            {"CPU", -4, 60, .number = cpu, .draw = draw_cpu},
            {"STILL", -6, 70, .number = still_s, .draw = draw_still},
            {"IN", WIDTH_LEFT_OVER, .text = function, .draw = draw_place},
        },
    .identify = threads_identify,
};

/* A million threads are far more than the CPU's cache, and each leads to its name by a pointer. */
static void fetch_ahead(const GPtrArray *members, unsigned at, bool with_name)
{
    enum {
        AHEAD = 16,
    };
    if (at + 2 * AHEAD >= members->len)
        return;
    const struct thread *far = ((const struct member *)members->pdata[at + 2 * AHEAD])->thread;
    __builtin_prefetch(&far->is_virtual);
    if (!with_name)
        return;
    __builtin_prefetch(&far->name);
    __builtin_prefetch(&far->task);
    __builtin_prefetch(((const struct member *)members->pdata[at + AHEAD])->thread->name);
}

GPtrArray *threads_listed(struct page *page, const GPtrArray *members, unsigned *left_out)
{
    GPtrArray *listed = arena_list(page->arena);
    unsigned virtual_threads = 0;
    FOR_EACH (struct member, member, members) {
        fetch_ahead(members, member_at, page->filter != nullptr);
        if (page->filter && !match_member(page->filter, member))
            continue;
        if (member->thread->is_virtual && virtual_threads++ >= MAX_LISTED_VIRTUAL_THREADS)
            ++*left_out;
        else
            g_ptr_array_add(listed, member);
    }
    return listed;
}

void threads_note_left_out(struct page *page, unsigned left_out)
{
    if (left_out)
        page_note(page, "and %u more virtual threads, among which a filter also looks", left_out);
}

void threads_add(struct page *page, const GPtrArray *members)
{
    unsigned left_out = 0;
    GPtrArray *listed = threads_listed(page, members, &left_out);
    page_gap(page);
    table_add(page, &table, listed);
    threads_note_left_out(page, left_out);
    if (listed->len == 0)
        page_note(page, page->filter ? "No thread matches the filter." : "No threads.");
}

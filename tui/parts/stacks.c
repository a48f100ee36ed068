#include "tui/parts/stacks.h"

#include "report/fold.h"
#include "tui/match.h"
#include "tui/parts/gauges.h"
#include "tui/parts/threads.h"
#include "tui/views/views.h"

enum {
    OPEN_FOLDS = 8, /* the rest take one line each */
};

static bool is_own(const struct page *page, const struct frame *frame)
{
    return !catalog_is_library_frame(page->sample->diagnosis->catalog, frame);
}

static void draw_frame(struct line *line, const struct page *page, const struct row *row)
{
    const struct frame *frame = row->item;
    bool own = is_own(page, frame);
    const char *name = frame_short_name(frame);
    line_add(line, STYLE_KEY, own ? "  * " : "    ");
    line_add(line, own ? STYLE_STRONG : STYLE_PLAIN, name);
    if (frame->file && frame->line > 0)
        line_printf(line, own ? STYLE_PLAIN : STYLE_FAINT, " (%s:%d)", frame->file, frame->line);
    if (row->number > 1)
        line_printf(line, STYLE_KEY, " x%u", row->number);
    if (frame->module)
        line_printf(line, STYLE_FAINT, "  %s", frame->module);
    else if (name > frame->function)
        line_printf(line, STYLE_FAINT, "  %.*s", (int)(name - 1 - frame->function),
                    frame->function);
}

static void draw_folded(struct line *line, const struct page *, const struct row *row)
{
    line_printf(line, STYLE_FAINT, "    … %u library frames", row->number);
}

static bool folds(const struct page *page, const struct member *member, const struct frame *frame)
{
    return frame != member->traits->call && !is_own(page, frame) &&
           !(page->filter && match_frame(page->filter, frame));
}

static unsigned repeats_at(const struct stack *stack, unsigned at)
{
    unsigned end = at + 1;
    while (end < stack->depth && stack->frames[end] == stack->frames[at])
        end++;
    return end - at;
}

void stacks_add_frames(struct page *page, const struct member *member, struct link link, bool whole)
{
    const struct stack *stack = member->thread->stack;
    // Without the application's frames, a busy thread's library frames are all there is to read.
    whole |= page->preferences.library_frames || (!member->traits->own && member_is_busy(member));
    for (unsigned at = 0, run = 0; at < stack->depth; at += run) {
        for (run = 0; !whole && at + run < stack->depth; run++)
            if (!folds(page, member, stack->frames[at + run]))
                break;
        bool folded = run > 1;
        run = folded ? run : repeats_at(stack, at);
        page_add(page, (struct row){.key = at + 1,
                                    .link = link,
                                    .draw = folded ? draw_folded : draw_frame,
                                    .item = stack->frames[at],
                                    .number = run});
    }
    if (stack_end_reason(stack->end))
        page_text(page, link, STYLE_FAINT, "    ", STYLE_FAINT, stack_end_reason(stack->end));
    else if (stack->depth == 0)
        page_text(page, link, STYLE_FAINT, "    ", STYLE_FAINT, "no frames");
}

static void draw_fold(struct line *line, const struct page *, const struct row *row)
{
    const GPtrArray *members = row->item;
    const struct member *first = members->pdata[0];
    line_printf(line, STYLE_STRONG, "%u thread%s  ", members->len, members->len > 1 ? "s" : " ");
    gauge_activity(line, first->activity);
    line_add(line, STYLE_PLAIN, "  ");
    if (row->number > OPEN_FOLDS) {
        threads_draw_place(line, first);
        return;
    }
    line_add(line, STYLE_PLAIN, thread_label(first->thread));
    if (members->len > 1)
        line_printf(line, STYLE_FAINT, " and %u more", members->len - 1);
}

void stacks_add_folds(struct page *page, const GPtrArray *members)
{
    unsigned shown = 0;
    GArray *all = sample_folds(page->sample, members);
    FOR_EACH_VALUE (const struct fold, fold, all) {
        if (!match_any_member(page->filter, fold->members))
            continue;
        const struct member *first = fold->members->pdata[0];
        const struct pool *pool =
            members == (first->pool ? first->pool->members : nullptr) ? first->pool : nullptr;
        struct link link = {&stack_view, from_key(fold->stack), pool ? pool->subject->key : 0};
        page_section(page, link.key);
        if (shown > 0 && shown <= OPEN_FOLDS)
            page_gap(page);
        page_add(page, (struct row){.link = link,
                                    .draw = draw_fold,
                                    .item = fold->members,
                                    .number = ++shown,
                                    .member = first});
        if (shown <= OPEN_FOLDS)
            stacks_add_frames(page, first, link, false);
    }
    if (!shown)
        page_note(page, page->filter ? "No stack matches the filter." : "No threads.");
}

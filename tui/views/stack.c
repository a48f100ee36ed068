/* One stack in full, and the threads that have it. */
#include "report/fold.h"
#include "tui/parts/stacks.h"
#include "tui/parts/threads.h"
#include "tui/views/views.h"

static const GPtrArray *threads_with_stack(struct page *page, struct link link)
{
    const struct pool *pool = sample_pool(page->sample, link.within);
    GArray *folds = sample_folds(page->sample, pool ? pool->members : sample_members(page->sample));
    FOR_EACH_VALUE (const struct fold, fold, folds)
        if (from_key(fold->stack) == link.key)
            return fold->members;
    return NULL;
}

static void build(struct page *page)
{
    const GPtrArray *members = threads_with_stack(page, page->place->link);
    if (!members) {
        page_note(page, "No thread has this stack in this sample. Step back to see it, or pause first.");
        return;
    }
    stacks_add_frames(page, members->pdata[0], NO_LINK, true);
    threads_add(page, members);
}

const struct view stack_view = {.title = "Stack", .build = build};

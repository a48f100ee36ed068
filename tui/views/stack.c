/* One stack in full, and the threads that have it. */
#include "report/fold.h"
#include "report/phrases.h"
#include "tui/parts/stacks.h"
#include "tui/parts/threads.h"
#include "tui/views/views.h"

static const GPtrArray *threads_with_stack(struct sample *sample, struct link link)
{
    const struct pool *pool = sample_pool(sample, link.within);
    GArray *folds = sample_folds(sample, pool ? pool->members : sample_members(sample));
    FOR_EACH_VALUE (const struct fold, fold, folds)
        if (from_key(fold->stack) == link.key)
            return fold->members;
    return nullptr;
}

/* A running thread has moved on by the next sample, while the user is still reading. */
static void build(struct page *page)
{
    const struct entry *entry = page->entry;
    const GPtrArray *members = nullptr;
    while (entry && !(members = threads_with_stack(entry->sample, page->place->link)))
        entry = history_step(page->history, entry, -1);
    if (!members) {
        page_note(page, "No thread has this stack in this sample.");
        return;
    }
    page_keep(page, entry);
    stacks_add_frames(page, members->pdata[0], NO_LINK, true);
    if (entry != page->entry) {
        g_autoptr(GString) heading = g_string_new("Last seen at ");
        phrase_moment(heading, page->sample->diagnosis, entry->moment);
        page_heading(page, heading->str);
    }
    threads_add(page, members);
}

const struct view stack_view = {.title = "Stack", .build = build};

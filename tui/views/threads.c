/* Every thread. */
#include "tui/parts/threads.h"
#include "tui/views/views.h"

static void build(struct page *page)
{
    threads_add(page, sample_members(page->sample));
}

const struct view threads_view = {.title = "Threads", .build = build};

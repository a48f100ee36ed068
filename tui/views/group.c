/* The threads at one node of a wait chain. */
#include "report/chain.h"
#include "tui/parts/facts.h"
#include "tui/parts/stacks.h"
#include "tui/parts/threads.h"
#include "tui/views/views.h"

static void build(struct page *page)
{
    const struct episode *episode = sample_episode(page->sample, page->place->link.within);
    const GArray *chain = episode ? sample_chain(page->sample, episode) : nullptr;
    if (!chain || page->place->link.key >= chain->len) {
        page_note(page, "This wait is not in this sample.");
        return;
    }
    const struct chain_link *node = &g_array_index(chain, struct chain_link, page->place->link.key);
    page->title = node->who;
    if (node->pool)
        facts_add_text(page, link_to_pool(node->pool), "pool", node->pool->name);
    page_heading(page, "Stacks");
    stacks_add_folds(page, node->members);
    threads_add(page, node->members);
}

const struct view group_view = {.title = "Threads", .build = build};

/* One finding: its evidence, advice, wait chain, pools, stacks and threads. */
#include "tui/parts/findings.h"
#include "tui/parts/stacks.h"
#include "tui/parts/threads.h"
#include "tui/views/views.h"

static void build(struct page *page)
{
    const struct episode *episode = sample_episode(page->sample, page->place->link.key);
    if (!episode) {
        page_note(page, "This finding does not hold in this sample.");
        return;
    }
    const struct finding *finding = episode->finding;
    page->title = finding->rule->id;
    findings_add(page, episode, DETAIL_FULL);
    FOR_EACH_VALUE (struct row, row, page->rows)
        row->link = NO_LINK;
    if (sample_chain(page->sample, episode)->len > 0) {
        page_heading(page, "Wait chain");
        findings_add_chain(page, episode);
    }
    if (finding->pools->len > 0)
        page_heading(page, "Pools");
    FOR_EACH (const struct pool, pool, finding->pools)
        line_printf(page_line(page, link_to_pool(pool)), STYLE_KEY, "   %s", pool->name);
    if (finding->rule->about) {
        page_heading(page, "About this rule");
        page_text(
            page, NO_LINK, STYLE_PLAIN, "   ", STYLE_PLAIN,
            g_strstrip(g_strdelimit(arena_string(page->arena, finding->rule->about), "\n", ' ')));
    }
    if (finding->members->len > 0) {
        page_heading(page, "Stacks");
        stacks_add_folds(page, finding->members);
        threads_add(page, finding->members);
    }
}

const struct view finding_view = {.title = "Finding", .build = build};

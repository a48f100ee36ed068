/* Who waits for whom. */
#include "tui/match.h"
#include "tui/parts/findings.h"
#include "tui/parts/threads.h"
#include "tui/views/views.h"

static void add_other_waits(struct page *page)
{
    GPtrArray *waiting = arena_list(page->arena);
    FOR_EACH (struct member, member, sample_members(page->sample))
        if (member_is_busy(member) && member->thread->wait && member->thread->wait->edges->len > 0)
            g_ptr_array_add(waiting, member);
    const char *unread = page->sample->diagnosis->snapshot->waits_unread;
    if (waiting->len > 0) {
        page_note(page,
                  "No finding has a wait chain. These threads wait for another, or for a pool:");
        threads_add(page, waiting);
    } else if (unread) {
        page_note(page, "The waits are unknown: %s.", unread);
    } else {
        page_note(page, "No thread is seen to wait for another.");
    }
}

static void build(struct page *page)
{
    FOR_EACH_VALUE (const struct episode, episode, page->sample->verdict->episodes) {
        if (episode->ended || sample_chain(page->sample, episode)->len == 0 ||
            !match_finding(page->filter, episode->finding))
            continue;
        page_gap(page);
        findings_add(page, episode, DETAIL_HEADLINE);
        page->home = page->home ?: page_length(page);
        findings_add_chain(page, episode);
    }
    if (page_length(page) > 0)
        return;
    if (page->filter && page->sample->verdict->episodes->len > 0)
        page_note(page, "No wait chain matches the filter.");
    else
        add_other_waits(page);
}

const struct view chain_view = {.title = "Waits", .build = build};

/* Every finding with its evidence and advice, then what could not be checked. */
#include "tui/parts/findings.h"
#include "tui/match.h"
#include "tui/views/views.h"

enum {
    FULL_FINDINGS = 50, /* the rest take one line each */
};

static void add_limits(struct page *page, const struct diagnosis *diagnosis)
{
    if (diagnosis->snapshot->notes->len > 0)
        page_heading(page, "Notes");
    FOR_EACH (const char, note, diagnosis->snapshot->notes)
        page_text(page, NO_LINK, STYLE_FAINT, "-  ", STYLE_PLAIN, note);
    if (diagnosis->not_checked->len > 0)
        page_heading(page, "Not checked");
    FOR_EACH_VALUE (const struct not_checked, item, diagnosis->not_checked) {
        const char *lead = arena_printf(page->arena, "%-22s ", item->rule->id);
        page_text(page, NO_LINK, STYLE_PLAIN, lead, STYLE_FAINT,
                  arena_printf(page->arena, "%s%s", item->partly ? "in part: " : "", item->reason));
    }
}

static void build(struct page *page)
{
    const struct verdict *verdict = page->sample->verdict;
    unsigned shown = 0;
    bool after_full = false;
    if (verdict->error)
        page_text(page, NO_LINK, STYLE_SEVERITY + SEVERITY_WARNING, "?  ", STYLE_PLAIN,
                  verdict->error);
    FOR_EACH_VALUE (const struct episode, episode, verdict->episodes) {
        if (!match_finding(page->filter, episode->finding))
            continue;
        bool full = shown++ < FULL_FINDINGS && episode->finding->severity > SEVERITY_INFO;
        if (full || after_full)
            page_gap(page);
        findings_add(page, episode, full ? DETAIL_FULL : DETAIL_HEADLINE);
        after_full = full;
    }
    if (!shown && page->filter)
        page_note(page, "No finding matches the filter.");
    else if (!shown)
        page_note(page, "No findings from %u rules.", verdict->diagnosis->rules_checked);
    add_limits(page, verdict->diagnosis);
}

const struct view findings_view = {.title = "Findings", .build = build};

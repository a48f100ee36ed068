#include "tui/parts/findings.h"

#include "report/chain.h"
#include "report/phrases.h"
#include "tui/parts/gauges.h"
#include "tui/views/views.h"

enum {
    DEEPEST_INDENT = 10,
};

static void draw_title(struct line *line, const struct episode *episode)
{
    const struct finding *finding = episode->finding;
    gauge_severity(line, finding->severity);
    line_pad(line, STYLE_PLAIN, 3);
    line_add(line, STYLE_SEVERITY + finding->severity, finding->rule->id);
    line_printf(line, STYLE_PLAIN, ", %s", confidence_names[finding->confidence]);
    if (episode->ended) {
        g_autoptr(GString) when = g_string_new(nullptr);
        phrase_moment(when, episode->diagnosis, episode->last);
        line_printf(line, STYLE_STRONG, ", ended %s", when->str);
    }
    line_add(line, STYLE_PLAIN, ": ");
}

static void draw_headline(struct line *line, const struct page *, const struct row *row)
{
    const struct episode *episode = row->item;
    draw_title(line, episode);
    line_add(line, STYLE_PLAIN, episode->finding->summary);
    if (episode->ended)
        line_restyle(line, nullptr, STYLE_FAINT);
}

static void add_times(struct page *page, const struct episode *episode, struct link link)
{
    g_autoptr(GString) text = g_string_new(episode->ended ? "seen from " : "seen since ");
    if (episode->ended)
        phrase_span(text, episode);
    else
        phrase_zoned_moment(text, episode->diagnosis, episode->first);
    page_text(page, link, STYLE_PLAIN, "   ", STYLE_FAINT, text->str);
}

void findings_add(struct page *page, const struct episode *episode, enum detail detail)
{
    const struct finding *finding = episode->finding;
    struct link link = link_to_episode(episode);
    page_section(page, link.key);
    if (detail == DETAIL_HEADLINE) {
        page_add(page, (struct row){.link = link, .draw = draw_headline, .item = episode});
        return;
    }
    struct line *line = page_line(page, link);
    draw_title(line, episode);
    page_flow(page, line, 3, STYLE_STRONG, finding->summary);
    // The first line of evidence stands in where the threads' places say nothing.
    const GPtrArray *lines =
        finding->rule->quiet ? finding->evidence : sample_places(page->sample, finding);
    for (unsigned i = 0; i < (detail == DETAIL_FULL ? lines->len : MIN(lines->len, 1)); i++)
        page_text(page, link, STYLE_PLAIN, "   ", STYLE_PLAIN, lines->pdata[i]);
    if (detail == DETAIL_FULL) {
        for (unsigned i = 0; lines != finding->evidence && i < finding->evidence->len; i++)
            page_text(page, link, STYLE_PLAIN, "   ", STYLE_PLAIN, finding->evidence->pdata[i]);
        if (page->sample->diagnosis->samples > 1)
            add_times(page, episode, link);
    }
    if (phrase_now(episode))
        page_text(page, link, STYLE_KEY, "   Now: ", STYLE_PLAIN, finding->now);
    if (finding->advice)
        page_text(page, link, STYLE_KEY, "   Fix: ", STYLE_PLAIN, finding->advice);
}

/* Whether another link of that depth follows link @at under the same parent. */
static bool has_later(const GArray *chain, unsigned at, unsigned depth)
{
    while (++at < chain->len)
        if (g_array_index(chain, struct chain_link, at).depth <= depth)
            return g_array_index(chain, struct chain_link, at).depth == depth;
    return false;
}

static const char *branches(struct page *page, const GArray *chain, unsigned at, bool first_line)
{
    unsigned depth = g_array_index(chain, struct chain_link, at).depth;
    GString *text = g_string_new("   ");
    for (unsigned level = depth - MIN(depth, DEEPEST_INDENT) + 1; level <= depth; level++) {
        bool later = has_later(chain, at, level);
        if (level == depth && first_line)
            g_string_append(text, later ? "├─ " : "└─ ");
        else
            g_string_append(text, later ? "│  " : "   ");
    }
    if (!first_line)
        g_string_append(text, has_later(chain, at, depth + 1) ? "│ " : "  ");
    return arena_take(page->arena, text);
}

static struct link link_of(const struct episode *episode, const struct chain_link *node,
                           unsigned at)
{
    if (node->members->len == 0)
        return link_to_pool(node->pool);
    if (node->members->len == 1)
        return link_to_thread(((const struct member *)node->members->pdata[0])->thread);
    return (struct link){&group_view, at, episode_key(episode)};
}

void findings_add_chain(struct page *page, const struct episode *episode)
{
    GArray *chain = sample_chain(page->sample, episode);
    enum style alarm = STYLE_SEVERITY + episode->finding->severity;
    int *rows = arena_alloc(page->arena, chain->len * sizeof *rows);
    for (unsigned at = 0; at < chain->len; at++) {
        const struct chain_link *node = &g_array_index(chain, struct chain_link, at);
        struct link link = link_of(episode, node, at);
        page_section(page, hash_mix(episode_key(episode), at));
        struct line *line = page_line(page, link);
        rows[at] = page_length(page);
        line_add(line, STYLE_FAINT, branches(page, chain, at, true));
        if (node->via)
            line_printf(line, STYLE_PLAIN, "%s ", node->via);
        line_add(line, link.view ? STYLE_KEY : STYLE_STRONG, node->who);
        if (node->closes >= 0) {
            line_add(line, node->is_cycle ? alarm : STYLE_PLAIN,
                     node->is_cycle ? ", which closes the cycle" : ", as above");
            page_row(page, rows[at] - 1)->jump = rows[node->closes];
            continue;
        }
        if (node->what)
            line_printf(line, STYLE_PLAIN, "%s %s", node->via ? ", which" : "", node->what);
        line_add(line, alarm, node->is_cause ? "  (the cause)" : "");
        if (node->where)
            page_text(page, link, STYLE_FAINT, branches(page, chain, at, false), STYLE_FAINT,
                      node->where);
    }
}

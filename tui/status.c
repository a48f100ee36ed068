#include "tui/status.h"

#include "base/clock.h"
#include "report/phrases.h"

static constexpr int64_t SUSPECT_NS = 1500 * NS_PER_MS;
static constexpr int64_t SLOW_NS = 2 * NS_PER_S;

enum {
    COUNT_FROM_WIDTH = 80,
};

static bool shows_newest(const struct dashboard *dashboard)
{
    return dashboard->page.entry == history_newest(dashboard->feed->history);
}

static int64_t slow_for_ns(const struct feed *feed)
{
    int64_t reading_ns = feed->reading_since_ns ? clock_now_ns() - feed->reading_since_ns : 0;
    return feed->kind == SOURCE_LIVE && reading_ns >= SLOW_NS ? reading_ns : 0;
}

static const char *caveat(const struct dashboard *dashboard)
{
    const struct feed *feed = dashboard->feed;
    if (feed->state == FEED_EXITED)
        return "EXITED";
    if (dashboard->paused)
        return feed->kind == SOURCE_LIVE ? "PAUSED" : "EARLIER";
    if (feed->kind == SOURCE_LIVE)
        return feed->error ? "STALE" : nullptr;
    if (feed->state == FEED_RUNNING)
        return "READING";
    return feed->error ? "CUT SHORT" : nullptr;
}

/* A busy server is suspect for a moment all the time, which would make the banner flicker. */
static bool is_suspect(const struct diagnosis *diagnosis)
{
    const struct suspicion *suspicion = &diagnosis->suspicion;
    return suspicion->subject && (suspicion->since_ns < SUSPECT_NS ||
                                  diagnosis->elapsed_ns - suspicion->since_ns >= SUSPECT_NS);
}

/* At the end of a file, an incident that is over still counts, as it does for `check`. */
static enum status append_verdict(GString *out, const struct dashboard *dashboard)
{
    const struct verdict *whole = dashboard->page.sample->verdict;
    bool with_ended = dashboard->feed->kind != SOURCE_LIVE && shows_newest(dashboard);
    g_autoptr(Verdict) verdict = verdict_new(whole->diagnosis);
    FOR_EACH_VALUE (const struct episode, episode, whole->episodes)
        if (with_ended || !episode->ended)
            verdict_add(verdict, *episode);
    verdict_conclude(verdict, whole->error);
    if (verdict->status == STATUS_OK && is_suspect(verdict->diagnosis) && !with_ended) {
        g_string_append_printf(out, "CHECKING: %s is suspect (",
                               verdict->diagnosis->suspicion.subject);
        phrase_source(out, verdict->diagnosis);
        g_string_append_c(out, ')');
        return STATUS_UNKNOWN;
    }
    phrase_verdict(out, verdict);
    return verdict->status;
}

static void append_work(GString *out, const struct feed *feed)
{
    g_string_append(out, feed->work ?: "reading");
    if (feed->work && feed->share_done >= 0)
        g_string_append_printf(out, " %.0f%%", 100 * feed->share_done);
}

void status_banner(const struct dashboard *dashboard, struct line *line)
{
    static const enum severity severities[] = {SEVERITY_NONE, SEVERITY_WARNING, SEVERITY_CRITICAL,
                                               SEVERITY_INFO};
    g_autoptr(GString) text = g_string_new(nullptr);
    enum status status = STATUS_UNKNOWN;
    if (!dashboard->feed) {
        g_string_append(text, "poolscope: choose a process");
    } else if (!dashboard->page.entry) {
        append_work(g_string_append(text, "poolscope: "), dashboard->feed);
    } else {
        if (caveat(dashboard))
            line_printf(line, STYLE_BANNER + SEVERITY_INFO, "[%s] ", caveat(dashboard));
        status = append_verdict(text, dashboard);
        // Green would say that all is well with a process that is gone or unread.
        if (status == STATUS_OK && dashboard->feed->error)
            status = STATUS_UNKNOWN;
    }
    line_add(line, STYLE_BANNER + severities[status], text->str);
    line_pad(line, STYLE_BANNER + severities[status], dashboard->width);
}

static void append_time(GString *out, const struct dashboard *dashboard)
{
    const struct feed *feed = dashboard->feed;
    const struct entry *entry = dashboard->page.entry;
    unsigned samples = history_newest(feed->history)->moment.sample;
    if (slow_for_ns(feed)) {
        append_work(out, feed);
        g_string_append_printf(out, " for %.0f s; ", seconds_of(slow_for_ns(feed)));
    }
    g_string_append(out, feed->state == FEED_EXITED ? "last seen" : source_kind_names[feed->kind]);
    if (dashboard->paused || (feed->kind != SOURCE_LIVE && samples > 1))
        g_string_append_printf(out, " %u/%u", entry->moment.sample, samples);
    if (entry->moment.wall_time_ns == UNKNOWN)
        return;
    phrase_zoned_moment(g_string_append_c(out, ' '), dashboard->page.sample->diagnosis,
                        entry->moment);
}

static void add_path(const struct dashboard *dashboard, struct line *line)
{
    enum {
        PLACES_SHOWN = 2
    };
    const GArray *places = dashboard->places;
    const struct place *place = dashboard_place(dashboard);
    if (place->filter)
        line_printf(line, STYLE_BAR, "[filter: %s] ", place->filter);
    line_add(line, STYLE_BAR, places->len > PLACES_SHOWN ? "…" : "");
    for (unsigned i = places->len - MIN(places->len, PLACES_SHOWN); i < places->len; i++) {
        const struct place *each = &g_array_index(places, struct place, i);
        line_printf(line, STYLE_BAR, "%s%s", i ? " > " : "", each->title ?: each->link.view->title);
    }
    int length = page_length(&dashboard->page);
    if (length > dashboard->body_height)
        line_printf(line, STYLE_BAR, "  row %d of %d", place->selected + 1, length);
}

void status_line(const struct dashboard *dashboard, struct line *line)
{
    const struct feed *feed = dashboard->feed;
    if (dashboard->message) {
        enum style style =
            STYLE_BANNER + (dashboard->message_is_error ? SEVERITY_WARNING : SEVERITY_INFO);
        line_add(line, style, dashboard->message);
        line_pad(line, style, dashboard->width);
        return;
    }
    g_autoptr(Line) right = line_new();
    if (dashboard->page.entry) {
        g_autoptr(GString) text = g_string_new("  ");
        if (dashboard->width >= COUNT_FROM_WIDTH)
            g_string_append_printf(text, "%u threads  ",
                                   dashboard->page.sample->diagnosis->snapshot->threads->len);
        append_time(text, dashboard);
        line_add(right, STYLE_BAR, text->str);
    }
    if (feed && feed->error && feed->state != FEED_EXITED && dashboard->places->len == 1)
        line_add(line, STYLE_BANNER + SEVERITY_WARNING, feed->error->message);
    else
        add_path(dashboard, line);
    line_cut(line, dashboard->width - right->width);
    line_pad(line, STYLE_BAR, dashboard->width - right->width);
    line_add_cell(line, right, right->width);
}

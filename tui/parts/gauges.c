#include "tui/parts/gauges.h"

#include <math.h>

#include "base/text.h"

static const char letters[ACTIVITIES] = {'R', 'F', 'L', 'C', 'I', 'W', '.', 's'};

void gauge_number(struct line *line, double number)
{
    if (isnan(number)) {
        line_add(line, STYLE_FAINT, "?");
        return;
    }
    static const char *const suffixes[] = {"", "k", "M", "G", "T"};
    size_t scale = 0;
    for (; fabs(number) >= (scale ? 999.5 : 9999.5) && scale + 1 < G_N_ELEMENTS(suffixes); scale++)
        number /= 1000;
    g_autoptr(GString) text = g_string_new(nullptr);
    text_append_number(text, number);
    line_printf(line, number > 0 ? STYLE_PLAIN : STYLE_FAINT, "%s%s", text->str, suffixes[scale]);
}

void gauge_percent(struct line *line, double ratio)
{
    if (isnan(ratio))
        line_add(line, STYLE_FAINT, "?");
    else
        line_printf(line, ratio >= 0.005 ? STYLE_PLAIN : STYLE_FAINT, "%.0f%%", 100 * ratio);
}

void gauge_severity(struct line *line, enum severity severity)
{
    static const char *const marks[] = {"", "i", "!", "!!"};
    line_add(line, STYLE_SEVERITY + severity, marks[severity]);
}

void gauge_letters(struct line *line, enum activity activity, int count)
{
    g_autofree char *run = g_strnfill((gsize)count, letters[activity]);
    line_add(line, STYLE_ACTIVITY + activity, run);
}

void gauge_activity(struct line *line, enum activity activity)
{
    gauge_letters(line, activity, 1);
    line_printf(line, activity < ACTIVITY_IDLE ? STYLE_PLAIN : STYLE_FAINT, " %s",
                activity_names[activity]);
}

void gauge_legend(struct line *line)
{
    for (enum activity activity = 0; activity <= ACTIVITY_IDLE; activity++) {
        gauge_letters(line, activity, 1);
        line_printf(line, STYLE_FAINT, " %s  ", activity_names[activity]);
    }
}

/* One busy worker in a thousand still gets a cell, at the expense of the longest run. */
static void share_cells(const struct pool *pool, double scale, int width, int *cells)
{
    int used = 0;
    double passed = 0;
    int end = 0;
    for (enum activity activity = 0; activity <= ACTIVITY_IDLE; activity++) {
        passed += pool->activities[activity];
        int next = (int)lround(passed / scale * width);
        cells[activity] = MAX(next - end, pool->activities[activity] > 0);
        used += cells[activity];
        end = next;
    }
    for (; used > width; used--) {
        enum activity longest = 0;
        for (enum activity activity = 0; activity <= ACTIVITY_IDLE; activity++)
            longest = cells[activity] > cells[longest] ? activity : longest;
        cells[longest]--;
    }
}

void gauge_workers(struct line *line, const struct pool *pool, int width)
{
    double limit = subject_number(pool->subject, FACT_POOL_LIMIT);
    double scale = MAX(pool->subject->members->len, 1);
    int cells[ACTIVITIES] = {};
    int inside = MAX(width - 2, 0);
    share_cells(pool, isfinite(limit) ? MAX(limit, scale) : scale, inside, cells);
    line_add(line, STYLE_FAINT, "[");
    int end = line->width + inside;
    for (enum activity activity = 0; activity <= ACTIVITY_IDLE; activity++)
        gauge_letters(line, activity, cells[activity]);
    line_pad(line, STYLE_PLAIN, end);
    line_add(line, STYLE_FAINT, "]");
}

static double figure_at(const struct page *page, int position, uint64_t key, enum trend trend)
{
    const struct entry *entry = position >= 0 ? page->history->entries->pdata[position] : nullptr;
    const struct pool_trace *point = entry ? trace_pool(&entry->trace, key) : nullptr;
    if (!point)
        return NAN;
    if (trend == TREND_BUSY)
        return point->busy;
    return trend == TREND_QUEUED ? point->queued : point->completed_per_s;
}

double gauge_trend(struct line *line, const struct page *page, const struct pool *pool,
                   enum trend trend, int width)
{
    static const char *const steps[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇"};
    int last = (int)history_position(page->history, page->entry->moment.sample);
    uint64_t key = pool->subject->key;
    double highest = NAN;
    for (int at = last - width + 1; at <= last; at++)
        highest = fmax(highest, figure_at(page, at, key, trend));
    enum style style =
        pool->severity > SEVERITY_INFO ? STYLE_SEVERITY + pool->severity : STYLE_PLAIN;
    for (int at = last - width + 1; at <= last; at++) {
        double figure = figure_at(page, at, key, trend);
        if (figure > 0)
            line_add(line, style,
                     steps[(size_t)ceil(figure / highest * (G_N_ELEMENTS(steps) - 1))]);
        else
            line_add(line, STYLE_FAINT, isnan(figure) ? " " : steps[0]);
    }
    return highest;
}

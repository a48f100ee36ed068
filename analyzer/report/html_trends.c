/* Pools over time: a row of small charts for each pool in which anything happened. */
#include <math.h>
#include <stddef.h>

#include "base/clock.h"
#include "base/text.h"
#include "report/html_parts.h"

enum {
    MOST_CHARTED_POOLS = 200,
    /* In pixels. */
    PLOT_WIDTH = 190,
    PLOT_HEIGHT = 36,
    TOP = 6,
    LABEL_WIDTH = 62,
    LEFT = 2,
};

struct chart {
    FILE *out;
    const struct verdict *verdict;
    const struct pool *pool;
    const GArray *points;
    double span_s;
};

#define SERIES(member) offsetof(struct trend_point, member)

static double figure(const struct trend_point *point, size_t series)
{
    return *(const float *)(const void *)((const char *)point + series);
}

static double peak(const GArray *points, size_t series)
{
    double highest = NAN;
    FOR_EACH_VALUE (const struct trend_point, point, points)
        highest = fmax(highest, figure(point, series));
    return highest;
}

static double x_of(const struct chart *chart, double seconds)
{
    return (double)LEFT + CLAMP(seconds / chart->span_s, 0, 1) * (double)PLOT_WIDTH;
}

/* An unknown figure leaves a gap. */
static void write_path(const struct chart *chart, size_t series, double top, const char *kind)
{
    bool drawing = false;
    fprintf(chart->out, "<path class=\"%s\" d=\"", kind);
    FOR_EACH_VALUE (const struct trend_point, point, chart->points) {
        double value = figure(point, series);
        if (isfinite(value))
            fprintf(chart->out, "%s%.1f %.1f%s", drawing ? "L" : "M", x_of(chart, point->elapsed_s),
                    (double)TOP + (double)PLOT_HEIGHT * (1 - (top > 0 ? value / top : 0)),
                    drawing ? "" : "h0");
        drawing = isfinite(value);
    }
    fputs("\"/>", chart->out);
}

static bool concerns(const struct finding *finding, const struct pool *pool)
{
    FOR_EACH (const struct pool, other, finding->pools)
        if (other->subject->key == pool->subject->key)
            return true;
    return false;
}

static void write_shading(const struct chart *chart)
{
    FOR_EACH_VALUE (const struct episode, episode, chart->verdict->episodes) {
        if (episode->finding->severity <= SEVERITY_INFO || !concerns(episode->finding, chart->pool))
            continue;
        double from = x_of(chart, seconds_of(episode->first.elapsed_ns));
        double to = x_of(chart, seconds_of(episode->last.elapsed_ns));
        html_printf(chart->out,
                    "<rect class=\"%s\" x=\"%.1f\" y=\"%d\" width=\"%.1f\" "
                    "height=\"%d\"><title>%s</title></rect>",
                    severity_names[episode->finding->severity], from, TOP, MAX(to - from, 1),
                    PLOT_HEIGHT, episode->finding->rule->id);
    }
}

static void write_chart(const struct chart *chart, const char *label, size_t series)
{
    bool with_workers = series == SERIES(busy);
    double top = peak(chart->points, series);
    if (isnan(top)) {
        fputs("<td class=\"faint\">unknown</td>", chart->out);
        return;
    }
    top = with_workers ? fmax(top, peak(chart->points, SERIES(workers))) : top;
    g_autoptr(GString) scale = g_string_new(nullptr);
    if (top > 0)
        text_append_number(scale, top);
    html_printf(
        chart->out,
        "<td><svg class=\"trend\" role=\"img\" aria-label=\"%s\" width=\"%d\" height=\"%d\">",
        label, PLOT_WIDTH + LABEL_WIDTH, PLOT_HEIGHT + 2 * TOP);
    write_shading(chart);
    int label_x = LEFT + PLOT_WIDTH + TOP;
    int base = TOP + PLOT_HEIGHT;
    html_printf(chart->out,
                "<line x1=\"%d\" x2=\"%d\" y1=\"%d\" y2=\"%d\"/><text class=\"faint\" x=\"%d\" "
                "y=\"%d\">%s</text>"
                "<text class=\"faint\" x=\"%d\" y=\"%d\">0</text>",
                LEFT, LEFT + PLOT_WIDTH, base, base, label_x, 2 * TOP, scale->str, label_x,
                base + 2);
    if (with_workers)
        write_path(chart, SERIES(workers), top, "second");
    write_path(chart, series, top, "first");
    fputs("</svg></td>", chart->out);
}

static bool is_eventful(const GArray *points)
{
    return peak(points, SERIES(busy)) > 0 || peak(points, SERIES(queued)) > 0 ||
           peak(points, SERIES(completed_per_s)) > 0;
}

static void write_row(const struct chart *chart)
{
    html_printf(chart->out, "<tr><td class=\"name\">%s</td>", chart->pool->name);
    write_chart(chart, "Busy workers", SERIES(busy));
    write_chart(chart, "Queued tasks", SERIES(queued));
    write_chart(chart, "Tasks done a second", SERIES(completed_per_s));
    fputs("</tr>\n", chart->out);
}

void html_trends(FILE *out, const struct verdict *verdict)
{
    const struct diagnosis *diagnosis = verdict->diagnosis;
    fputs("<h2>Pools over time</h2>\n", out);
    if (!verdict->trends || diagnosis->elapsed_ns <= 0) {
        fputs("<p class=\"faint\">This takes two samples or more, with their times.</p>\n", out);
        return;
    }
    struct chart chart = {out, verdict, .span_s = seconds_of(diagnosis->elapsed_ns)};
    g_autoptr(GString) span = g_string_new(nullptr);
    text_append_seconds(span, chart.span_s);
    html_printf(out,
                "<p class=\"faint\">Each chart spans the %s that were sampled, and is shaded while "
                "a finding held.</p>\n"
                "<div class=\"wide\"><table>\n<tr><th>POOL</th><th>BUSY, AND ALL WORKERS "
                "(DASHED)</th><th>QUEUED</th><th>DONE/S</th></tr>\n",
                span->str);
    unsigned eventful = 0;
    FOR_EACH (const struct pool, pool, diagnosis->pools) {
        chart.pool = pool;
        chart.points = g_hash_table_lookup(verdict->trends, pool->id);
        if (chart.points && is_eventful(chart.points) && eventful++ < MOST_CHARTED_POOLS)
            write_row(&chart);
    }
    fputs("</table></div>\n", out);
    if (eventful > MOST_CHARTED_POOLS)
        html_printf(out, "<p class=\"faint\">%u more are left out.</p>\n",
                    eventful - MOST_CHARTED_POOLS);
    if (eventful < diagnosis->pools->len)
        html_printf(out, "<p class=\"faint\">No work was seen in the other pools (%u).</p>\n",
                    diagnosis->pools->len - eventful);
}

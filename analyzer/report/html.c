#include "report/html.h"

#include <string.h>

#include "base/clock.h"
#include "base/tally.h"
#include "base/text.h"
#include "report/chain.h"
#include "report/html_parts.h"
#include "report/pool_rows.h"

enum {
    PLACES_NAMED = 4,
    THREADS_NAMED = 8,
    REMARKS_OF_A_RULE = 20,
    MOST_ROWS = 500,
    OPEN_POOLS = 3,
};

/* One process's part of the page. */
struct section {
    FILE *out;
    const struct verdict *verdict;
    unsigned number; /* keeps its anchors apart from those of other processes */
    struct arena *arena;
    GString *text;
    const GPtrArray *rows; /* of pools */
    unsigned pools_left_out;
};

void html_printf(FILE *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *markup = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    fputs(markup, out);
}

static GString *fresh_text(const struct section *section)
{
    return g_string_truncate(section->text, 0);
}

static void append_coverage(GString *out, const struct diagnosis *diagnosis)
{
    const struct snapshot *snapshot = diagnosis->snapshot;
    if (snapshot->program)
        g_string_append_printf(out, "%s. ", snapshot->program);
    if (snapshot->wall_time_ns != UNKNOWN) {
        phrase_date(out, diagnosis);
        g_string_append(out, ". ");
    }
    phrase_coverage(out, diagnosis);
}

static void write_header(const struct section *section)
{
    const struct verdict *verdict = section->verdict;
    phrase_verdict(fresh_text(section), verdict);
    html_printf(section->out, "<header class=\"%s\">\n<h1>%s</h1>\n", status_names[verdict->status],
                section->text->str);
    if (verdict->error && verdict->status != STATUS_UNKNOWN)
        html_printf(section->out, "<p>This may not be all: %s</p>\n", verdict->error);
    if (verdict->diagnosis) {
        const struct snapshot *snapshot = verdict->diagnosis->snapshot;
        if (snapshot->fatal_signal)
            html_printf(section->out, "<p>It died of %s%s%s.</p>\n", snapshot->fatal_signal,
                        snapshot->fatal_thread ? " in " : "",
                        snapshot->fatal_thread ? thread_label(snapshot->fatal_thread) : "");
        append_coverage(fresh_text(section), verdict->diagnosis);
        html_printf(section->out, "<p class=\"faint\">%s</p>\n", section->text->str);
    }
    fputs("</header>\n", section->out);
}

static void write_term(FILE *out, const char *term, const char *text)
{
    if (text && *text)
        html_printf(out, "<dt>%s</dt><dd>%s</dd>\n", term, text);
}

static void write_advice(const struct section *section, const struct episode *episode)
{
    const struct finding *finding = episode->finding;
    GPtrArray *names = arena_list(section->arena);
    FOR_EACH (const struct member, member, finding->members)
        g_ptr_array_add(names, (gpointer)thread_label(member->thread));
    fputs("<dl>\n", section->out);
    write_term(section->out, "Now", phrase_now(episode));
    write_term(section->out, "Fix", finding->advice);
    text_append_list(fresh_text(section), names, THREADS_NAMED);
    write_term(section->out, "Threads", section->text->str);
    if (episode->ended || episode->first.sample != episode->last.sample) {
        phrase_span(fresh_text(section), episode);
        write_term(section->out, episode->ended ? "Ended; it held" : "Seen", section->text->str);
    }
    fputs("</dl>\n", section->out);
}

static void write_finding(const struct section *section, const struct episode *episode)
{
    const struct finding *finding = episode->finding;
    const char *severity = severity_names[finding->severity];
    FILE *out = section->out;
    html_printf(out,
                "<article class=\"%s\">\n<div><span class=\"tag\">%s</span> %s, "
                "%s</div>\n<h3>%s</h3>\n<ul>\n",
                severity, severity, finding->rule->id, confidence_names[finding->confidence],
                finding->summary);
    GPtrArray *lines = finding->rule->quiet
                           ? arena_list(section->arena)
                           : phrase_places(section->arena, finding->members, PLACES_NAMED);
    g_ptr_array_extend(lines, finding->evidence, nullptr, nullptr);
    FOR_EACH (const char, line, lines)
        html_printf(out, "<li>%s</li>\n", line);
    fputs("</ul>\n", out);
    write_advice(section, episode);
    html_wait_graph(out, episode);
    // The pools' flame graphs are of the last sample, which no longer shows this.
    if (episode->ended && finding->members->len > 0)
        html_flame(out, episode->diagnosis->catalog, finding->members);
    fputs("</article>\n", out);
}

static void write_findings(const struct section *section)
{
    unsigned warnings = 0;
    FOR_EACH_VALUE (const struct episode, episode, section->verdict->episodes) {
        if (episode->finding->severity <= SEVERITY_INFO)
            continue;
        fputs(warnings++ ? "" : "<h2>Findings</h2>\n", section->out);
        write_finding(section, episode);
    }
}

static void write_remarks(const struct section *section)
{
    g_autoptr(GHashTable) by_rule = address_table_new((GDestroyNotify)g_ptr_array_unref);
    unsigned left_out = 0;
    FOR_EACH_VALUE (const struct episode, episode, section->verdict->episodes) {
        const struct finding *finding = episode->finding;
        if (finding->severity > SEVERITY_INFO)
            continue;
        if (g_hash_table_size(by_rule) == 0)
            fputs("<details><summary>For information</summary>\n<ul>\n", section->out);
        GPtrArray *same = list_at(by_rule, finding->rule);
        g_ptr_array_add(same, (gpointer)finding);
        if (same->len > REMARKS_OF_A_RULE)
            left_out++;
        else
            html_printf(section->out, "<li>%s: %s. <span class=\"faint\">%s</span></li>\n",
                        finding->rule->id, finding->summary, finding->advice ?: "");
    }
    if (left_out > 0)
        html_printf(section->out, "<li>and %u more like these</li>\n", left_out);
    fputs(g_hash_table_size(by_rule) ? "</ul>\n</details>\n" : "", section->out);
}

static void write_row_name(const struct section *section, const GPtrArray *row)
{
    enum severity severity = ((const struct pool *)row->pdata[0])->severity;
    pool_row_cell(fresh_text(section), row, COLUMN_POOL);
    html_printf(section->out, "%s", section->text->str);
    if (severity > SEVERITY_INFO)
        html_printf(section->out, " <span class=\"tag %s\">%s</span>", severity_names[severity],
                    severity_names[severity]);
}

static void write_pool_table(const struct section *section)
{
    FILE *out = section->out;
    fputs("<h2>Pools</h2>\n<div class=\"wide\"><table class=\"pools\">\n<tr>", out);
    for (enum pool_column column = 0; column < POOL_COLUMNS; column++)
        html_printf(out, "<th>%s</th>", pool_column_titles[column]);
    FOR_EACH (const GPtrArray, row, section->rows) {
        html_printf(out, "</tr>\n<tr><td class=\"name\"><a href=\"#s%u-%s\">", section->number,
                    ((const struct pool *)row->pdata[0])->id);
        write_row_name(section, row);
        fputs("</a></td>", out);
        for (enum pool_column column = COLUMN_KIND; column < POOL_COLUMNS; column++) {
            pool_row_cell(fresh_text(section), row, column);
            html_printf(out, "<td class=\"%s\">%s</td>",
                        column == COLUMN_MOSTLY_IN ? "name" : "figure", section->text->str);
        }
    }
    fputs("</tr>\n</table></div>\n", out);
    if (section->pools_left_out > 0)
        html_printf(out, "<p class=\"faint\">%u more are left out.</p>\n", section->pools_left_out);
}

static void write_queued_types(const struct section *section, const GPtrArray *row)
{
    g_autoptr(Tally) types = tally_new();
    FOR_EACH (const struct pool, pool, row)
        if (pool->executor)
            FOR_EACH_VALUE (const struct tally_entry, type, pool->executor->queued_types)
                tally_add(types, type->item, type->count);
    GString *text = fresh_text(section);
    const GArray *ranked = tally_ranked(types);
    FOR_EACH_VALUE (const struct tally_entry, type, ranked)
        g_string_append_printf(text, "%s%u %s", text->len ? ", " : "", type->count,
                               (const char *)type->item);
    if (text->len)
        html_printf(section->out, "<p>At the head of the queue: %s</p>\n", text->str);
}

static void append_states(GString *out, const GPtrArray *row)
{
    for (enum activity activity = 0; activity < ACTIVITIES; activity++) {
        unsigned count = 0;
        FOR_EACH (const struct pool, pool, row)
            count += pool->activities[activity];
        if (count)
            g_string_append_printf(out, "%s%u %s", out->len ? ", " : "", count,
                                   activity_names[activity]);
    }
}

static void write_row_stacks(const struct section *section, const GPtrArray *row, bool may_open)
{
    FILE *out = section->out;
    const struct pool *first = row->pdata[0];
    bool telling =
        subject_number(first->subject, FACT_POOL_BUSY) > 0 || first->severity > SEVERITY_INFO;
    html_printf(out, "<details%s><summary>", may_open && telling ? " open" : "");
    write_row_name(section, row);
    append_states(fresh_text(section), row);
    // A link to what is inside a closed <details> opens it.
    html_printf(out, " <span class=\"faint\">%s</span></summary>\n<div id=\"s%u-%s\">\n",
                section->text->len ? section->text->str : "no threads", section->number, first->id);
    write_queued_types(section, row);
    GPtrArray *members = arena_list(section->arena);
    FOR_EACH (const struct pool, pool, row)
        g_ptr_array_extend(members, pool->members, nullptr, nullptr);
    html_flame(out, section->verdict->diagnosis->catalog, members);
    fputs("</div></details>\n", out);
}

static void write_stacks(const struct section *section)
{
    const struct diagnosis *diagnosis = section->verdict->diagnosis;
    fputs("<h2>Stacks</h2>\n<p class=\"faint\">In the last sample. Callers are below, a box is as "
          "wide as its share of the threads, and the application's frames are bold. Point at one "
          "for its full name.</p>\n",
          section->out);
    FOR_EACH (const GPtrArray, row, section->rows)
        write_row_stacks(section, row, row_at < OPEN_POOLS);
    GPtrArray *others = arena_list(section->arena);
    FOR_EACH (const struct thread, thread, diagnosis->snapshot->threads) {
        struct member *member = member_of(diagnosis, thread);
        if (!member->pool && !thread->internal && member_is_shown(diagnosis, member))
            g_ptr_array_add(others, member);
    }
    if (others->len == 0)
        return;
    fputs("<details><summary>Threads outside any pool</summary>\n", section->out);
    html_flame(section->out, diagnosis->catalog, others);
    fputs("</details>\n", section->out);
}

static void write_limits(FILE *out, const struct diagnosis *diagnosis)
{
    if (diagnosis->not_checked->len == 0 && diagnosis->snapshot->notes->len == 0)
        return;
    fputs("<h2>Not checked</h2>\n<ul>\n", out);
    FOR_EACH_VALUE (const struct not_checked, entry, diagnosis->not_checked)
        html_printf(out, "<li>%s%s: <span class=\"faint\">%s</span></li>\n", entry->rule->id,
                    entry->partly ? ", in part" : "", entry->reason);
    FOR_EACH (const char, note, diagnosis->snapshot->notes)
        html_printf(out, "<li>%s</li>\n", note);
    fputs("</ul>\n", out);
}

static void write_section(FILE *out, const struct verdict *verdict, unsigned number)
{
    g_autoptr(GString) text = g_string_new(nullptr);
    struct section section = {out, verdict, number, .arena = arena_new(), .text = text};
    write_header(&section);
    if (verdict->diagnosis) {
        section.rows =
            pool_rows(section.arena, verdict->diagnosis, MOST_ROWS, &section.pools_left_out);
        write_findings(&section);
        write_remarks(&section);
        if (verdict->diagnosis->pools->len > 0) {
            write_pool_table(&section);
            html_trends(out, verdict);
        }
        write_stacks(&section);
        write_limits(out, verdict->diagnosis);
    }
    arena_free(section.arena);
}

void report_html(FILE *out, const GPtrArray *verdicts)
{
    g_autoptr(GString) title = g_string_new(nullptr);
    phrase_verdict(title, verdicts->pdata[0]);
    html_printf(out,
                "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                "style-src 'unsafe-inline'\">\n"
                "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                "<title>%s</title>\n",
                title->str);
    fprintf(out, "<style>\n%s</style>\n</head>\n<body>\n", html_style);
    FOR_EACH (const struct verdict, verdict, verdicts)
        write_section(out, verdict, verdict_at + 1);
    fputs("<footer>Written by poolscope " POOLSCOPE_VERSION
          ". It holds names, types and counts, and none of the application's "
          "values.</footer>\n</body>\n</html>\n",
          out);
}

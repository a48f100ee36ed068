#include "report/html.h"

#include <string.h>

#include "base/clock.h"
#include "base/tally.h"
#include "base/text.h"
#include "report/chain.h"
#include "report/html_parts.h"
#include "report/phrases.h"

enum {
    PLACES_NAMED = 4,
    THREADS_NAMED = 20,
    OPEN_POOLS = 3,
};

/* One process's part of the page. */
struct section {
    FILE *out;
    const struct verdict *verdict;
    unsigned number; /* keeps its anchors apart from those of other processes */
    struct arena *arena;
    GString *text;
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
    if (!episode->ended && episode->diagnosis->source != SOURCE_CORE)
        write_term(section->out, "Now", finding->now);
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
    unsigned remarks = 0;
    unsigned warnings = 0;
    FOR_EACH_VALUE (const struct episode, episode, section->verdict->episodes) {
        if (episode->finding->severity <= SEVERITY_INFO)
            continue;
        fputs(warnings++ ? "" : "<h2>Findings</h2>\n", section->out);
        write_finding(section, episode);
    }
    FOR_EACH_VALUE (const struct episode, episode, section->verdict->episodes) {
        const struct finding *finding = episode->finding;
        if (finding->severity > SEVERITY_INFO)
            continue;
        fputs(remarks++ ? "" : "<details><summary>For information</summary>\n<ul>\n", section->out);
        html_printf(section->out, "<li>%s: %s. <span class=\"faint\">%s</span></li>\n",
                    finding->rule->id, finding->summary, finding->advice ?: "");
    }
    fputs(remarks ? "</ul>\n</details>\n" : "", section->out);
}

static void write_pool_name(FILE *out, const struct pool *pool)
{
    html_printf(out, "%s", pool->name);
    if (pool->severity > SEVERITY_INFO)
        html_printf(out, " <span class=\"tag %s\">%s</span>", severity_names[pool->severity],
                    severity_names[pool->severity]);
}

static void write_pool_table(const struct section *section)
{
    FILE *out = section->out;
    fputs("<h2>Pools</h2>\n<div class=\"wide\"><table class=\"pools\">\n<tr>", out);
    for (enum pool_column column = 0; column < POOL_COLUMNS; column++)
        html_printf(out, "<th>%s</th>", pool_column_titles[column]);
    FOR_EACH (const struct pool, pool, section->verdict->diagnosis->pools) {
        html_printf(out, "</tr>\n<tr><td class=\"name\"><a href=\"#s%u-%s\">", section->number,
                    pool->id);
        write_pool_name(out, pool);
        fputs("</a></td>", out);
        for (enum pool_column column = COLUMN_KIND; column < POOL_COLUMNS; column++) {
            phrase_pool_cell(fresh_text(section), pool, column);
            html_printf(out, "<td class=\"%s\">%s</td>",
                        column == COLUMN_MOSTLY_IN ? "name" : "figure", section->text->str);
        }
    }
    fputs("</tr>\n</table></div>\n", out);
}

static void write_queued_types(const struct section *section, const struct executor *executor)
{
    GString *text = fresh_text(section);
    FOR_EACH_VALUE (const struct tally_entry, type, executor->queued_types)
        g_string_append_printf(text, "%s%u %s", text->len ? ", " : "", type->count,
                               (const char *)type->item);
    if (text->len)
        html_printf(section->out, "<p>At the head of the queue: %s</p>\n", text->str);
}

static void write_pool_stacks(const struct section *section, const struct pool *pool, bool open)
{
    FILE *out = section->out;
    GString *states = fresh_text(section);
    for (enum activity activity = 0; activity < ACTIVITIES; activity++)
        if (pool->activities[activity])
            g_string_append_printf(states, "%s%u %s", states->len ? ", " : "",
                                   pool->activities[activity], activity_names[activity]);
    html_printf(out, "<details%s><summary>", open ? " open" : "");
    write_pool_name(out, pool);
    // A link to what is inside a closed <details> opens it.
    html_printf(out, " <span class=\"faint\">%s</span></summary>\n<div id=\"s%u-%s\">\n",
                states->len ? states->str : "no threads", section->number, pool->id);
    if (pool->executor)
        write_queued_types(section, pool->executor);
    html_flame(out, section->verdict->diagnosis->catalog, pool->members);
    fputs("</div></details>\n", out);
}

static void write_stacks(const struct section *section)
{
    const struct diagnosis *diagnosis = section->verdict->diagnosis;
    fputs("<h2>Stacks</h2>\n<p class=\"faint\">In the last sample. Callers are below, a box is as "
          "wide as its share of the "
          "threads, and the application's frames are bold. Point at one for its full name.</p>\n",
          section->out);
    FOR_EACH (const struct pool, pool, diagnosis->pools) {
        bool busy = subject_number(pool->subject, FACT_POOL_BUSY) > 0;
        write_pool_stacks(section, pool,
                          pool_at < OPEN_POOLS && (busy || pool->severity > SEVERITY_INFO));
    }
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
    struct section section = {out, verdict, number, arena_new(), text};
    write_header(&section);
    if (verdict->diagnosis) {
        write_findings(&section);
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
          ". It holds names, types and counts, and none "
          "of the application's values.</footer>\n</body>\n</html>\n",
          out);
}

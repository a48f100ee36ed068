#include "report/text.h"

#include <string.h>

#include "base/clock.h"
#include "base/text.h"
#include "report/chain.h"
#include "report/phrases.h"
#include "report/text_pools.h"
#include "report/text_threads.h"

enum {
    MOST_FINDINGS_OF_A_RULE = 8,
    MOST_NOTED_NAMES = 4,
};

static const char *const colours[] = {[STATUS_OK] = "\033[32m",
                                      [STATUS_WARNING] = "\033[1;33m",
                                      [STATUS_CRITICAL] = "\033[1;31m",
                                      [STATUS_UNKNOWN] = "\033[1;35m"};
#define PLAIN "\033[0m"

static void append_finding(GString *out, const struct episode *episode, bool colour)
{
    const struct finding *finding = episode->finding;
    const struct diagnosis *diagnosis = episode->diagnosis;
    struct arena *arena = arena_new();
    enum status status = finding->severity == SEVERITY_CRITICAL ? STATUS_CRITICAL : STATUS_WARNING;
    g_string_append_printf(out, "%s%s, %s%s: %s\n", colour ? colours[status] : "",
                           finding->rule->id, confidence_names[finding->confidence],
                           colour ? PLAIN : "", finding->summary);
    const GPtrArray *lines = chain_evidence(arena, diagnosis, finding);
    FOR_EACH (const char, line, lines)
        g_string_append_printf(out, "  %s\n", line);
    if (episode->ended || (diagnosis->source != SOURCE_LIVE && diagnosis->samples > 1)) {
        g_string_append(out, episode->ended ? "  ended: it held from " : "  it has held from ");
        phrase_span(out, episode);
        g_string_append_c(out, '\n');
    }
    if (phrase_now(episode))
        g_string_append_printf(out, "  Now: %s\n", finding->now);
    if (finding->advice)
        g_string_append_printf(out, "  Fix: %s\n", finding->advice);
    arena_free(arena);
}

static GPtrArray *episodes_by_rule(GHashTable *by_rule, const struct episode *episode)
{
    GPtrArray *same = list_at(by_rule, episode->finding->rule);
    g_ptr_array_add(same, (gpointer)episode);
    return same;
}

static void append_findings(GString *out, const struct verdict *verdict, bool colour)
{
    g_autoptr(GHashTable) by_rule = address_table_new((GDestroyNotify)g_ptr_array_unref);
    unsigned left_out = 0;
    FOR_EACH_VALUE (const struct episode, episode, verdict->episodes) {
        if (episode->finding->severity <= SEVERITY_INFO)
            continue;
        if (episodes_by_rule(by_rule, episode)->len > MOST_FINDINGS_OF_A_RULE)
            left_out++;
        else
            append_finding(g_string_append_c(out, '\n'), episode, colour);
    }
    if (left_out > 0)
        g_string_append_printf(out, "\n%u more like these; --format json has them all\n", left_out);
}

static void append_info_line(GString *out, const GPtrArray *episodes)
{
    const struct finding *first = ((const struct episode *)episodes->pdata[0])->finding;
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    g_autoptr(GHashTable) named = g_hash_table_new(g_str_hash, g_str_equal);
    g_string_append_printf(out, "info, %s: %s", first->rule->id, first->summary);
    FOR_EACH (const struct episode, episode, episodes) {
        gpointer name = (gpointer)episode->finding->subject->name;
        if (g_hash_table_add(named, name) && episode_at > 0)
            g_ptr_array_add(others, name);
    }
    if (others->len > 0)
        text_append_list(g_string_append(out, "; likewise "), others, MOST_NOTED_NAMES);
    g_string_append_c(out, '\n');
}

static void append_info(GString *out, const struct verdict *verdict)
{
    g_autoptr(GHashTable) by_rule = address_table_new((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) in_order = g_ptr_array_new();
    FOR_EACH_VALUE (const struct episode, episode, verdict->episodes)
        if (episode->finding->severity == SEVERITY_INFO)
            add_once(in_order, episodes_by_rule(by_rule, episode));
    FOR_EACH (const GPtrArray, episodes, in_order)
        append_info_line(out, episodes);
}

/* One line for each reason. A rule that other subjects could be checked by is left to the JSON. */
static void append_not_checked(GString *out, const struct diagnosis *diagnosis)
{
    g_autoptr(GHashTable) by_reason =
        g_hash_table_new_full(g_str_hash, g_str_equal, nullptr, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) reasons = g_ptr_array_new();
    FOR_EACH_VALUE (const struct not_checked, entry, diagnosis->not_checked) {
        if (entry->partly && rule_worst_severity(entry->rule) <= SEVERITY_INFO)
            continue;
        GPtrArray *rules = list_at(by_reason, entry->reason);
        if (rules->len == 0)
            g_ptr_array_add(reasons, (gpointer)entry->reason);
        g_ptr_array_add(rules, (gpointer)entry);
    }
    FOR_EACH (const char, reason, reasons) {
        const GPtrArray *entries = g_hash_table_lookup(by_reason, reason);
        g_string_append(out, "Not checked: ");
        FOR_EACH (const struct not_checked, entry, entries)
            g_string_append_printf(out, "%s%s%s", entry_at ? ", " : "", entry->rule->id,
                                   entry->partly ? " in part" : "");
        g_string_append_printf(out, " (%s)\n", reason);
    }
}

static void append_coverage(GString *out, const struct diagnosis *diagnosis)
{
    phrase_coverage(out, diagnosis);
    g_string_append_c(out, '\n');
    append_not_checked(out, diagnosis);
    FOR_EACH (const char, note, diagnosis->snapshot->notes)
        g_string_append_printf(out, "Note: %s\n", note);
}

void report_text(FILE *out, const struct verdict *verdict, bool colour)
{
    g_autoptr(GString) text = g_string_new(colour ? colours[verdict->status] : nullptr);
    phrase_verdict(text, verdict);
    g_string_append(text, colour ? PLAIN "\n" : "\n");
    if (verdict->error && verdict->status != STATUS_UNKNOWN)
        g_string_append_printf(text, "This may not be all: %s\n", verdict->error);
    if (verdict->diagnosis) {
        text_threads_append_fatal(text, verdict->diagnosis);
        append_findings(text, verdict, colour);
        text_pools_append(text, verdict->diagnosis);
        text_threads_append(text, verdict);
        append_coverage(g_string_append_c(text, '\n'), verdict->diagnosis);
        append_info(text, verdict);
    }
    fputs(text->str, out);
}

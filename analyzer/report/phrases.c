#include "report/phrases.h"

#include <math.h>

#include "base/clock.h"
#include "base/text.h"
#include "report/fold.h"

enum {
    THREADS_NAMED = 3,
};

const char *const pool_column_titles[POOL_COLUMNS] = {"POOL",   "KIND",   "BUSY",     "CORE/MAX",
                                                      "QUEUED", "DONE/S", "MOSTLY IN"};

void phrase_count(GString *out, unsigned count, const char *noun)
{
    g_string_append_printf(out, "%u %s%s", count, noun, count == 1 ? "" : "s");
}

void phrase_source(GString *out, const struct diagnosis *diagnosis)
{
    static const char *const kinds[] = {
        [SOURCE_CORE] = "core", [SOURCE_DUMP] = "thread dump", [SOURCE_RECORDING] = "recording"};
    const struct snapshot *snapshot = diagnosis->snapshot;
    if (diagnosis->source != SOURCE_LIVE)
        g_string_append_printf(out, "%s%s", kinds[diagnosis->source], snapshot->pid ? " of " : "");
    if (snapshot->pid)
        g_string_append_printf(out, "pid %d", snapshot->pid);
    const char *what = snapshot->product ?: snapshot->program ?: snapshot->runtime;
    g_string_append_printf(out, ", %s", what);
    if (snapshot->version)
        g_string_append_printf(out, " %s", snapshot->version);
}

void phrase_coverage(GString *out, const struct diagnosis *diagnosis)
{
    phrase_count(g_string_append(out, "Checked "), diagnosis->rules_checked, "rule");
    phrase_count(g_string_append(out, " on "), diagnosis->snapshot->threads->len, "thread");
    phrase_count(g_string_append(out, ", in "), diagnosis->samples,
                 diagnosis->source == SOURCE_DUMP ? "dump" : "sample");
    if (diagnosis->elapsed_ns > 0)
        text_append_seconds(g_string_append(out, " over "), seconds_of(diagnosis->elapsed_ns));
    g_string_append_c(out, '.');
}

static void append_headline(GString *out, const struct verdict *verdict,
                            const struct episode *worst)
{
    unsigned others = 0;
    FOR_EACH_VALUE (const struct episode, episode, verdict->episodes)
        others += episode != worst && episode->finding->severity > SEVERITY_INFO;
    g_string_append(out, worst->finding->headline);
    if (worst->ended) {
        g_string_append(out, ", until ");
        phrase_zoned_moment(out, worst->diagnosis, worst->last);
    }
    if (others > 0) {
        g_string_append(out, ", and ");
        phrase_count(out, others, "more finding");
    }
}

void phrase_verdict(GString *out, const struct verdict *verdict)
{
    const struct episode *worst = verdict_worst(verdict);
    const struct diagnosis *diagnosis = verdict->diagnosis;
    g_autofree char *status = g_ascii_strup(status_names[verdict->status], -1);
    g_string_append_printf(out, "%s: ", status);
    if (worst) {
        append_headline(out, verdict, worst);
    } else if (verdict->error) {
        g_string_append(out, verdict->error);
    } else {
        g_string_append(out, "no trouble found in ");
        phrase_count(out, diagnosis->pools->len, "pool");
    }
    if (diagnosis) {
        g_string_append(out, " (");
        phrase_source(out, diagnosis);
        g_string_append_c(out, ')');
    }
}

/* Most dumps' dates have no zone and are read as local time, so only local time gives them back. */
static bool is_in_utc(const struct diagnosis *diagnosis)
{
    return diagnosis->source != SOURCE_DUMP;
}

void phrase_moment(GString *out, const struct diagnosis *diagnosis, struct moment moment)
{
    if (moment.wall_time_ns == UNKNOWN)
        g_string_append_printf(out, "sample %u", moment.sample);
    else
        text_append_time(out, moment.wall_time_ns,
                         is_in_utc(diagnosis) ? TIME_OF_DAY : TIME_LOCAL_OF_DAY);
}

void phrase_zoned_moment(GString *out, const struct diagnosis *diagnosis, struct moment moment)
{
    phrase_moment(out, diagnosis, moment);
    if (moment.wall_time_ns != UNKNOWN && is_in_utc(diagnosis))
        g_string_append(out, " UTC");
}

void phrase_span(GString *out, const struct episode *episode)
{
    phrase_moment(out, episode->diagnosis, episode->first);
    phrase_zoned_moment(g_string_append(out, " to "), episode->diagnosis, episode->last);
}

void phrase_date(GString *out, const struct diagnosis *diagnosis)
{
    bool utc = is_in_utc(diagnosis);
    text_append_time(out, diagnosis->snapshot->wall_time_ns,
                     utc ? TIME_WITH_DATE : TIME_LOCAL_WITH_DATE);
    g_string_append(out, utc ? " UTC" : "");
}

const char *phrase_now(const struct episode *episode)
{
    bool is_past = episode->ended || episode->diagnosis->source == SOURCE_CORE;
    return is_past ? nullptr : episode->finding->now;
}

void phrase_place(GString *out, const struct member *member)
{
    member = member->mounted ?: member;
    const struct traits *traits = member->traits;
    if (traits->call)
        g_string_append(out, frame_short_name(traits->call));
    if (traits->call && traits->own)
        g_string_append(out, ", called from ");
    if (traits->own)
        frame_append_short(out, traits->own);
    if (!traits->call && !traits->own)
        g_string_append(out, member_awaits_carrier(member) ? "the queue, not yet started"
                                                           : "a stack that could not be read");
}

GPtrArray *phrase_places(struct arena *arena, const GPtrArray *members, unsigned most)
{
    GPtrArray *lines = arena_list(arena);
    const GPtrArray *folds = fold_places(arena, members, false);
    unsigned left = members->len;
    for (guint i = 0; i < MIN(folds->len, most); i++) {
        const GPtrArray *alike = folds->pdata[i];
        const struct member *first = alike->pdata[0];
        GString *line = g_string_new(nullptr);
        g_string_printf(line, "%u %s%s in ", alike->len,
                        first->activity == ACTIVITY_RUNNING ? "run" : "wait",
                        alike->len == 1 ? "s" : "");
        phrase_place(line, first);
        g_ptr_array_add(lines, arena_take(arena, line));
        left -= alike->len;
    }
    if (left > 0)
        g_ptr_array_add(lines, arena_printf(arena, "%u more elsewhere", left));
    return lines;
}

void phrase_who(GString *out, const GPtrArray *members)
{
    const struct member *first = members->pdata[0];
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    bool one_pool = first->pool;
    FOR_EACH (const struct member, member, members) {
        one_pool &= member->pool == first->pool;
        g_ptr_array_add(names, (gpointer)thread_label(member->thread));
    }
    if (one_pool && (members->len > 1 || !*first->thread->name))
        g_string_append_printf(out, "%u of %s", members->len, first->pool->name);
    else
        text_append_list(out, names, THREADS_NAMED);
}

static void append_figure(GString *out, const struct subject *subject, enum fact fact)
{
    double number = subject_number(subject, fact);
    if (isnan(number))
        g_string_append_c(out, '?');
    else if (isinf(number) || number >= G_MAXINT32)
        g_string_append(out, "any");
    else
        text_append_number(out, number);
}

static void append_pair(GString *out, const struct subject *subject, enum fact one, enum fact other)
{
    append_figure(out, subject, one);
    if (isnan(subject_number(subject, one)) && isnan(subject_number(subject, other)))
        return;
    g_string_append_c(out, '/');
    append_figure(out, subject, other);
}

static void append_queue(GString *out, const struct subject *subject)
{
    double capacity = subject_number(subject, FACT_POOL_QUEUE_CAPACITY);
    if (capacity == 0) {
        g_string_append(out, "hand-off");
        return;
    }
    append_figure(out, subject, FACT_POOL_QUEUED);
    if (isinf(capacity))
        g_string_append(out, ", no limit");
    else if (capacity > 0)
        g_string_append_printf(out, " of %.0f", capacity);
}

void phrase_pool_cell(GString *out, const struct pool *pool, enum pool_column column)
{
    const struct subject *subject = pool->subject;
    const char *idle = subject_number(subject, FACT_POOL_BUSY) > 0 ? "?" : "idle";
    switch (column) {
    case COLUMN_POOL:
        g_string_append(out, pool->name);
        break;
    case COLUMN_KIND:
        subject_append(out, subject, FACT_POOL_KIND);
        break;
    case COLUMN_BUSY:
        append_pair(out, subject, FACT_POOL_BUSY, FACT_POOL_WORKERS);
        break;
    case COLUMN_SIZE:
        append_pair(out, subject, FACT_POOL_CORE, FACT_POOL_MAX);
        break;
    case COLUMN_QUEUED:
        append_queue(out, subject);
        break;
    case COLUMN_RATE:
        append_figure(out, subject, FACT_POOL_COMPLETED_PER_S);
        break;
    default:
        g_string_append(out, subject_text(subject, FACT_POOL_MOSTLY_IN) ?: idle);
    }
}

#include "report/json.h"

#include <math.h>

#include "base/clock.h"
#include "base/text.h"
#include "report/chain.h"

enum {
    MOST_THREADS_NAMED = 100,
};

json_t *json_of_value(struct value value, enum unit unit)
{
    if (!value.known || isinf(value.number))
        return json_null();
    if (unit == UNIT_TEXT)
        return json_string(value.text);
    if (unit == UNIT_FLAG)
        return json_boolean(value.number > 0);
    bool whole = value.number == floor(value.number) && fabs(value.number) < 1e18;
    return whole ? json_integer((json_int_t)value.number) : json_real(value.number);
}

json_t *json_of_time(int64_t wall_time_ns)
{
    if (wall_time_ns == UNKNOWN)
        return json_null();
    g_autoptr(GString) text = g_string_new(nullptr);
    text_append_time(text, wall_time_ns, TIME_RFC_3339);
    return json_string(text->str);
}

static json_t *json_of_pid(int pid)
{
    return pid ? json_integer(pid) : json_null();
}

json_t *json_of_texts(const GPtrArray *texts)
{
    json_t *array = json_array();
    FOR_EACH (const char, text, texts)
        json_array_append_new(array, json_string(text));
    return array;
}

static json_t *json_of_facts(const struct subject *subject)
{
    json_t *object = json_object();
    for (enum fact fact = fact_first(subject->scope); fact < fact_first(subject->scope + 1); fact++)
        json_object_set_new_nocheck(
            object, fact_table[fact].name,
            json_of_value(subject_value(subject, fact), fact_table[fact].unit));
    return object;
}

json_t *json_of_source(const struct diagnosis *diagnosis)
{
    const struct snapshot *snapshot = diagnosis->snapshot;
    const struct thread *fatal = snapshot->fatal_thread;
    struct value elapsed = {snapshot->time_ns != UNKNOWN, seconds_of(diagnosis->elapsed_ns),
                            nullptr};
    return json_pack("{ss so ss ss? si si ss? so so ss? ss? so}", "kind",
                     source_kind_names[diagnosis->source], "pid", json_of_pid(snapshot->pid),
                     "runtime", snapshot->runtime, "version", snapshot->version, "samples",
                     (int)diagnosis->samples, "threads", (int)snapshot->threads->len, "program",
                     snapshot->program, "time", json_of_time(snapshot->wall_time_ns), "window_s",
                     json_of_value(elapsed, UNIT_SECONDS), "fatal_signal", snapshot->fatal_signal,
                     "fatal_thread", fatal ? thread_label(fatal) : nullptr, "notes",
                     json_of_texts(snapshot->notes));
}

static json_t *json_of_names(const GPtrArray *members)
{
    json_t *names = json_array();
    for (guint i = 0; i < MIN(members->len, MOST_THREADS_NAMED); i++) {
        const struct member *member = members->pdata[i];
        json_array_append_new(names, json_string(thread_label(member->thread)));
    }
    return names;
}

json_t *json_of_episode(const struct episode *episode)
{
    const struct finding *finding = episode->finding;
    struct arena *arena = arena_new();
    json_t *pools = json_array();
    FOR_EACH (const struct pool, pool, finding->pools)
        json_array_append_new(pools, json_string(pool->id));
    json_t *object = json_pack(
        "{ss ss ss so si so si so ss so ss? ss? so so sb}", "rule", finding->rule->id, "severity",
        severity_names[finding->severity], "confidence", confidence_names[finding->confidence],
        "pools", pools, "thread_count", (int)finding->members->len, "threads",
        json_of_names(finding->members), "victim_count", (int)finding->victims->len, "victims",
        json_of_names(finding->victims), "summary", finding->summary, "evidence",
        json_of_texts(chain_evidence(arena, episode->diagnosis, finding)), "now", finding->now,
        "advice", finding->advice, "first_seen", json_of_time(episode->first.wall_time_ns),
        "last_seen", json_of_time(episode->last.wall_time_ns), "ended", episode->ended);
    arena_free(arena);
    return object;
}

static json_t *json_of_not_checked(const struct not_checked *entry)
{
    return json_pack("{ss ss sb}", "rule", entry->rule->id, "reason", entry->reason, "partly",
                     entry->partly);
}

void report_json(FILE *out, const struct verdict *verdict, bool indented)
{
    const struct diagnosis *diagnosis = verdict->diagnosis;
    struct json_stream stream = json_stream_begin(out, indented);
    json_stream_add(&stream, "schema", json_integer(JSON_SCHEMA));
    json_stream_add(&stream, "status", json_string(status_names[verdict->status]));
    if (verdict->error)
        json_stream_add(&stream, "error", json_string(verdict->error));
    json_stream_add(&stream, "source",
                    diagnosis ? json_of_source(diagnosis)
                              : json_pack("{so}", "pid", json_of_pid(verdict->pid)));
    json_stream_add(&stream, "process",
                    diagnosis ? json_of_facts(diagnosis_process(diagnosis)) : json_null());

    json_stream_open_list(&stream, "pools");
    if (diagnosis)
        FOR_EACH (const struct pool, pool, diagnosis->pools)
            json_stream_add(&stream, nullptr, json_of_facts(pool->subject));
    json_stream_close_list(&stream);

    json_stream_open_list(&stream, "findings");
    FOR_EACH_VALUE (const struct episode, episode, verdict->episodes)
        json_stream_add(&stream, nullptr, json_of_episode(episode));
    json_stream_close_list(&stream);

    json_stream_open_list(&stream, "not_checked");
    if (diagnosis)
        FOR_EACH_VALUE (const struct not_checked, entry, diagnosis->not_checked)
            json_stream_add(&stream, nullptr, json_of_not_checked(entry));
    json_stream_close_list(&stream);
    json_stream_end(&stream);
}

#include "report/event.h"

#include "base/clock.h"
#include "base/text.h"
#include "report/json.h"

static const char *const event_names[] = {"start", "escalate", "end", "unreadable", "readable"};

static void append_finding(GString *line, const struct event *event)
{
    const struct finding *finding = event->episode->finding;
    g_string_append_printf(line, " #%u %s %s: ", event->number, severity_names[finding->severity],
                           finding->rule->id);
    if (event->kind == EVENT_END) {
        g_string_append_printf(line, "%s; it held for ", event->reason);
        text_append_seconds(line, seconds_of(event->lasted_ns));
        g_string_append_printf(line, " (%s)", finding->subject->name);
        return;
    }
    g_string_append_printf(line, "%s (%s)", finding->summary,
                           confidence_names[finding->confidence]);
    if (event->capture)
        g_string_append_printf(line, "; capture in %s", event->capture);
}

void report_event_text(FILE *out, const struct event *event)
{
    g_autofree char *kind = g_ascii_strup(event_names[event->kind], -1);
    g_autoptr(GString) line = g_string_new(nullptr);
    text_append_time(line, event->wall_time_ns, TIME_RFC_3339);
    g_string_append_printf(line, " %-5s %s[%d]", kind, event->program ?: "process", event->pid);
    if (event->episode)
        append_finding(line, event);
    else if (event->reason)
        g_string_append_printf(line, ": %s", event->reason);
    fprintf(out, "%s\n", line->str);
}

static json_t *json_of_finding(const struct event *event)
{
    json_t *object = json_of_episode(event->episode);
    // An id means something only beside a list of pools.
    json_t *pools = json_array();
    FOR_EACH (const struct pool, pool, event->episode->finding->pools)
        json_array_append_new(pools, json_string(pool->name));
    g_autofree char *capture = event->capture ? g_utf8_make_valid(event->capture, -1) : nullptr;
    json_object_update_new(object,
                           json_pack("{si so sb sf ss?}", "finding", (int)event->number, "pools",
                                     pools, "ended", event->kind == EVENT_END, "held_s",
                                     seconds_of(event->lasted_ns), "capture", capture));
    return object;
}

void report_event_json(FILE *out, const struct event *event)
{
    json_t *object =
        json_pack("{si ss so si ss? ss?}", "schema", JSON_SCHEMA, "event", event_names[event->kind],
                  "time", json_of_time(event->wall_time_ns), "pid", event->pid, "program",
                  event->program, "reason", event->reason);
    if (event->episode)
        json_object_update_new(object, json_of_finding(event));
    json_write(out, object, false);
    fputc('\n', out);
}

/*
 * A session keeps every name and stack that it has met, so one that ran for weeks beside a process
 * which churns threads or classes would grow without end. When it has grown, a successor runs
 * beside it until it knows as much, and then takes over. A session that fails is replaced at
 * once.
 */
#include "monitor/follower.h"

#include <string.h>

#include "monitor/alerts.h"
#include "monitor/captures.h"
#include "pipeline/candidates.h"

static constexpr int64_t LONGEST_OVERLAP_NS = 3600 * NS_PER_S;

enum {
    WARM_SAMPLES = 5,
    LEAST_GROWTH = 2000,
    /* A process that is starting or ending is unreadable for a moment. */
    FAILURES_TO_TELL = 3,
    SAMPLES_PER_RETRY = 32,
};

struct reading {
    struct session *session;
    struct captures *captures; /* or nullptr */
    struct diagnosis *latest;  /* nullptr if the last sample failed */
    const char *runtime;       /* these two as they were when the follower was last named */
    const char *program;
    size_t warm_names;
    unsigned partial_samples; /* in a row */
};

static struct reading *reading_open(const struct follower *follower, GError **error)
{
    const struct watch_context *context = follower->context;
    g_autofree char *pid = g_strdup_printf("%d", follower->pid);
    struct session *session =
        session_open((char *[]){pid, nullptr}, context->setup->session, error);
    if (!session)
        return nullptr;
    struct reading *reading = g_new0(struct reading, 1);
    reading->session = session;
    if (context->vault)
        reading->captures = captures_new(context->vault, context->setup->warn);
    return reading;
}

static void reading_free(struct reading *reading)
{
    if (!reading)
        return;
    captures_free(reading->captures);
    session_free(reading->session);
    g_free(reading);
}

static bool reading_next(struct reading *reading, GError **error)
{
    if (!session_next(reading->session, &reading->latest, error))
        return false;
    reading->partial_samples =
        reading->latest->snapshot->incomplete ? reading->partial_samples + 1 : 0;
    if (reading->latest->samples <= WARM_SAMPLES)
        reading->warm_names = session_names_count(reading->session);
    if (reading->captures)
        captures_add(reading->captures, reading->latest);
    return true;
}

static bool has_outgrown(const struct reading *reading)
{
    return session_names_count(reading->session) >
           reading->warm_names + MAX(reading->warm_names, LEAST_GROWTH);
}

/* A runtime that was still starting when it was opened can be read if it is opened again. */
static bool is_worth_reopening(const struct reading *reading)
{
    return !reading->latest || reading->partial_samples % SAMPLES_PER_RETRY == FAILURES_TO_TELL - 1;
}

static void tell(struct event *event, void *pointer)
{
    struct follower *follower = pointer;
    struct watch_context *context = follower->context;
    event->wall_time_ns = g_get_real_time() * NS_PER_US;
    event->pid = follower->pid;
    event->program = follower->name;
    if (event->kind == EVENT_START)
        event->number = ++context->findings;
    bool is_news = event->kind == EVENT_START || event->kind == EVENT_ESCALATE;
    if (is_news && event->worst_before <= SEVERITY_INFO && follower->current->captures &&
        event->episode->finding->severity > SEVERITY_INFO)
        event->capture = captures_start(follower->current->captures, event);
    context->setup->on_event(event, context->setup->context);
}

struct follower *follower_new(struct watch_context *context, int pid, const char *name)
{
    struct follower *follower = g_new(struct follower, 1);
    *follower = (struct follower){.pid = pid,
                                  .context = context,
                                  .alerts = alerts_new(tell, follower),
                                  .name = g_strdup(name)};
    return follower;
}

static void close_readings(struct follower *follower)
{
    g_clear_pointer(&follower->verdict, verdict_free);
    g_clear_pointer(&follower->alerts, alerts_free);
    g_clear_pointer(&follower->successor, reading_free);
    g_clear_pointer(&follower->current, reading_free);
}

void follower_free(struct follower *follower)
{
    if (!follower)
        return;
    close_readings(follower);
    g_free(follower->program);
    g_free(follower->name);
    g_free(follower);
}

bool follower_open(struct follower *follower, GError **error)
{
    follower->current = follower->current ?: reading_open(follower, error);
    return follower->current != nullptr;
}

static bool successor_is_ready(struct follower *follower)
{
    const struct reading *current = follower->current;
    const struct diagnosis *old = current->latest;
    int64_t overlap_ns = follower->successor->latest->elapsed_ns;
    if (overlap_ns > LONGEST_OVERLAP_NS)
        return true;
    if (overlap_ns <
        (current->captures ? CAPTURE_BEFORE_NS : follower->context->setup->session->horizon_ns))
        return false;
    if ((current->captures && captures_in_progress(current->captures)) ||
        (old->suspicion.subject && old->elapsed_ns - old->suspicion.since_ns > overlap_ns))
        return false;
    g_autoptr(Verdict) verdict = session_verdict(follower->successor->session, false);
    return alerts_all_in(follower->alerts, verdict);
}

/* Returns the reading that it has replaced, if it has. */
static struct reading *advance_successor(struct follower *follower)
{
    const struct reading *current = follower->current;
    bool ailing = is_worth_reopening(current);
    if (ailing)
        g_clear_pointer(&follower->successor, reading_free);
    if (!follower->successor && (ailing || has_outgrown(current)))
        follower->successor = reading_open(follower, nullptr);
    if (follower->successor &&
        (!reading_next(follower->successor, nullptr) ||
         (ailing && current->latest && follower->successor->partial_samples > 0)))
        g_clear_pointer(&follower->successor, reading_free);
    if (!follower->successor || !(ailing || successor_is_ready(follower)))
        return nullptr;
    struct reading *replaced = follower->current;
    follower->current = g_steal_pointer(&follower->successor);
    return replaced;
}

static void note_readable(struct follower *follower, const char *failure)
{
    if (!failure && follower->failures >= FAILURES_TO_TELL)
        tell(&(struct event){.kind = EVENT_READABLE}, follower);
    follower->failures = failure ? MIN(follower->failures, FAILURES_TO_TELL) + 1 : 0;
    if (follower->failures == FAILURES_TO_TELL)
        tell(&(struct event){.kind = EVENT_UNREADABLE, .reason = failure}, follower);
}

/* The session follows a launcher into its service, whose name the follower then takes. */
static void update_name(struct follower *follower)
{
    struct reading *reading = follower->current;
    const struct snapshot *snapshot = reading->latest->snapshot;
    if (snapshot->runtime == reading->runtime && snapshot->program == reading->program)
        return;
    reading->runtime = snapshot->runtime;
    reading->program = snapshot->program;
    g_autoptr(ProcessEntry) entry = process_describe(follower->pid);
    if (!entry || g_strcmp0(entry->program, follower->name) == 0)
        return;
    g_clear_pointer(&follower->program, g_free);
    g_free(follower->name);
    follower->name = g_strdup(entry->program);
}

static void judge(struct follower *follower)
{
    g_autoptr(Verdict) verdict = session_verdict(follower->current->session, false);
    update_name(follower);
    note_readable(follower, verdict->error);
    alerts_update(follower->alerts, verdict, clock_now_ns());
}

void follower_sample(struct follower *follower)
{
    g_autoptr(GError) error = nullptr;
    g_clear_pointer(&follower->verdict, verdict_free);
    bool read = follower_open(follower, &error) && reading_next(follower->current, &error);
    if (g_error_matches(error, POOLSCOPE_ERROR, ERROR_GONE)) {
        alerts_end_others(follower->alerts, nullptr, "the process exited");
        close_readings(follower);
        follower->gone = true;
        return;
    }
    struct reading *replaced = follower->current ? advance_successor(follower) : nullptr;
    if (!read && !replaced) {
        note_readable(follower, error->message);
        return;
    }
    follower->samples++;
    judge(follower);
    struct diagnosis *diagnosis = follower->current->latest;
    if (replaced)
        alerts_end_others(follower->alerts, diagnosis, "no longer seen");
    reading_free(replaced);
    follower->verdict = verdict_new(diagnosis);
    alerts_report(follower->alerts, follower->verdict);
    verdict_conclude(follower->verdict, diagnosis->snapshot->incomplete ?: diagnosis->no_match);
}

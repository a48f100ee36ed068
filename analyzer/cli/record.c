/* `poolscope record`: saves samples until the time is up, the process exits, or a signal comes. */
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/interrupt.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "pipeline/recorder.h"
#include "report/phrases.h"

static constexpr int64_t USUAL_INTERVAL_NS = NS_PER_S;

struct recording {
    struct session *session;
    struct recorder *recorder;
    unsigned samples;
    unsigned missed;
};

static void show_progress(const struct recording *recording)
{
    g_autoptr(GString) text = g_string_new(nullptr);
    g_string_printf(text, "recording: %u samples, ", recording->samples);
    text_append_bytes(text, (double)recorder_bytes(recording->recorder));
    g_string_append(text, "; Ctrl-C ends it");
    progress_show(text->str, -1);
}

static void summarise(const struct recording *recording)
{
    g_autoptr(GString) text = g_string_new(nullptr);
    phrase_count(g_string_append(text, "saved "), recording->samples, "sample");
    text_append_bytes(g_string_append(text, " in "), (double)recorder_bytes(recording->recorder));
    if (recording->missed)
        g_string_append_printf(text, "; %u more could not be read", recording->missed);
    output_complain(text->str);
}

/** Sets @more unless the source has ended. A live process may be readable again next time. */
static bool save_sample(struct recording *recording, bool *more, GError **error)
{
    g_autoptr(GError) failure = nullptr;
    struct diagnosis *diagnosis = nullptr;
    if (session_next(recording->session, &diagnosis, &failure)) {
        *more = diagnosis != nullptr;
        if (diagnosis && !recorder_add_judged(recording->recorder, diagnosis, error))
            return false;
        recording->samples += *more;
        return true;
    }
    if (recording->samples == 0 || session_kind(recording->session) != SOURCE_LIVE) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }
    *more = failure->code != ERROR_GONE;
    if (!*more || recording->missed++ == 0)
        output_complain(failure->message);
    return true;
}

static bool save_samples(struct recording *recording, const struct options *options, GError **error)
{
    bool live = session_kind(recording->session) == SOURCE_LIVE;
    int64_t interval_ns = options->interval_ns > 0 ? options->interval_ns : USUAL_INTERVAL_NS;
    int64_t due_ns = clock_now_ns();
    int64_t end_ns = options->duration_ns < 0 ? INT64_MAX : due_ns + options->duration_ns;
    for (bool more = true; more;) {
        if (!save_sample(recording, &more, error))
            return false;
        show_progress(recording);
        if (live && more) {
            more = due_ns < end_ns;
            due_ns = MIN(MAX(due_ns + interval_ns, clock_now_ns()), end_ns);
        }
        more = more && interrupt_sleep_until(due_ns);
    }
    return recorder_finish(recording->recorder, error);
}

static bool check_usage(const struct options *options, GError **error)
{
    if (!options->operands[0])
        return fail(error, ERROR_USAGE, "record needs a pid; `poolscope ps` lists the processes");
    if (!options->output)
        return fail(error, ERROR_USAGE, "record needs -o FILE, or -o - for standard output");
    if (strcmp(options->output, "-") == 0 && isatty(STDOUT_FILENO))
        return fail(error, ERROR_USAGE, "a recording is binary; send it to a file or a pipe");
    return true;
}

int command_record(const struct options *options, GError **error)
{
    g_autoptr(Setup) setup =
        check_usage(options, error) ? setup_new(options, true, error) : nullptr;
    g_autoptr(Session) session =
        setup ? session_open(options->operands, &setup->session, error) : nullptr;
    if (!session)
        return STATUS_UNKNOWN;
    interrupt_catch();
    g_autoptr(Recorder) recorder = recorder_open(options->output, error);
    struct recording recording = {.session = session, .recorder = recorder};
    if (!recorder || !save_samples(&recording, options, error))
        return STATUS_UNKNOWN;
    summarise(&recording);
    return STATUS_OK;
}

/* `poolscope watch`: rounds of samples until the time is up, a signal comes or all have exited. */
#include <errno.h>
#include <string.h>

#include "base/clock.h"
#include "base/interrupt.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "monitor/monitor.h"
#include "report/event.h"

#define USUAL_CAPTURE_LIMIT "200MB"

struct watch {
    const struct options *options;
    struct output log;
    int log_failure; /* an errno; or 0 */
    bool metrics_failing;
};

static void print_event(const struct event *event, void *context)
{
    struct watch *watch = context;
    if (options_format_is(watch->options, "json"))
        report_event_json(watch->log.file, event);
    else
        report_event_text(watch->log.file, event);
    if (fflush(watch->log.file) != 0)
        watch->log_failure = errno;
}

static bool parse_bytes(const char *text, uint64_t *bytes, GError **error)
{
    static const char *const units[] = {"KB", "MB", "GB", nullptr};
    static const double scales[] = {1e3, 1e6, 1e9};
    char *end = nullptr;
    double number = g_ascii_strtod(text, &end);
    g_autofree char *word = g_ascii_strup(end, -1);
    int unit = text_index(word, units);
    if (unit < 0 || !(number > 0 && number < 1e9))
        return fail(error, ERROR_USAGE, "--capture-limit takes a size such as 500MB, not \"%s\"",
                    text);
    *bytes = (uint64_t)(number * scales[unit]);
    return true;
}

static bool check_usage(const struct options *options, GError **error)
{
    if (options->all == (options->operands[0] != nullptr))
        return fail(error, ERROR_USAGE, "watch takes either pids or --all");
    if (options->capture_limit && !options->capture)
        return fail(error, ERROR_USAGE, "--capture-limit needs --capture");
    if (g_strcmp0(options->prometheus, "-") == 0)
        return fail(error, ERROR_USAGE, "--prometheus takes a file, which it rewrites");
    return output_check(options->prometheus, error);
}

static bool follow_operands(struct monitor *monitor, char *const *operands, GError **error)
{
    for (; *operands; operands++) {
        guint64 pid = 0;
        if (!g_ascii_string_to_unsigned(*operands, 10, 1, G_MAXINT, &pid, nullptr))
            return fail(error, ERROR_USAGE, "%s is no pid; for a file, use check", *operands);
        if (!monitor_follow(monitor, (int)pid, error))
            return false;
    }
    return true;
}

/* A full disk is no reason to stop watching, and the old file's timestamp gives it away. */
static void write_metrics(struct watch *watch, const struct monitor *monitor)
{
    g_autoptr(GError) error = nullptr;
    struct output output;
    if (output_open(&output, watch->options->prometheus, &error)) {
        monitor_write_metrics(monitor, output.file);
        output_close(&output, &error);
    }
    if (error && !watch->metrics_failing)
        output_complain(error->message);
    watch->metrics_failing = error != nullptr;
}

static void run(struct watch *watch, struct monitor *monitor)
{
    const struct options *options = watch->options;
    interrupt_catch();
    int64_t end_ns =
        options->duration_ns == UNKNOWN ? INT64_MAX : clock_now_ns() + options->duration_ns;
    for (;;) {
        int64_t began_ns = clock_now_ns();
        int64_t interval_ns = monitor_round(monitor);
        if (options->prometheus)
            write_metrics(watch, monitor);
        if (watch->log_failure || monitor_is_done(monitor))
            return;
        // After a slow round, rates still need some time to be measured over.
        int64_t due_ns = MAX(began_ns + interval_ns, clock_now_ns() + interval_ns / 2);
        if (!interrupt_sleep_until(MIN(due_ns, end_ns)) || due_ns > end_ns)
            return;
    }
}

int command_watch(const struct options *options, GError **error)
{
    struct watch watch = {.options = options};
    struct monitor_setup wanted = {.all = options->all,
                                   .interval_ns = options->interval_ns,
                                   .capture_directory = options->capture,
                                   .on_event = print_event,
                                   .context = &watch,
                                   .warn = output_complain};
    if (!check_usage(options, error) || !parse_bytes(options->capture_limit ?: USUAL_CAPTURE_LIMIT,
                                                     &wanted.capture_limit_bytes, error))
        return STATUS_UNKNOWN;
    g_autoptr(Setup) setup = setup_new(options, true, error);
    if (!setup)
        return STATUS_UNKNOWN;
    setup->session.progress = nullptr;
    setup->session.plan.frugal = true;
    wanted.session = &setup->session;
    g_autoptr(Monitor) monitor = monitor_new(&wanted, error);
    if (!monitor || !follow_operands(monitor, options->operands, error) ||
        !output_open_log(&watch.log, options->output, error))
        return STATUS_UNKNOWN;
    run(&watch, monitor);
    errno = watch.log_failure;
    return output_close(&watch.log, error) ? STATUS_OK : STATUS_UNKNOWN;
}

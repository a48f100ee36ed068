/* `poolscope check`: samples, prints the verdicts, and gives the exit status. */
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "pipeline/candidates.h"
#include "pipeline/window.h"
#include "report/html.h"
#include "report/json.h"
#include "report/prometheus.h"
#include "report/text.h"

enum {
    CANDIDATES_NAMED = 6,
};

/* The sessions, and the verdicts that point into them. */
struct checks {
    GArray *watched;
    GArray *pids; /* int; 0 for files */
    GPtrArray *verdicts;
};

static void watched_clear(void *pointer)
{
    struct watched *watched = pointer;
    session_free(watched->session);
    g_clear_error(&watched->error);
}

static void add_watched(struct checks *checks, int pid, struct watched watched)
{
    watched.done = !watched.session;
    g_array_append_val(checks->watched, watched);
    g_array_append_val(checks->pids, pid);
}

static void add_sources(struct checks *checks, char *const *sources, const struct setup *setup)
{
    struct watched watched = {};
    guint64 pid = 0;
    g_ascii_string_to_unsigned(sources[0], 10, 1, G_MAXINT, &pid, nullptr);
    watched.session = session_open(sources, &setup->session, &watched.error);
    add_watched(checks, (int)pid, watched);
}

static void fail_to_choose(const GPtrArray *candidates, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) list = g_string_new(nullptr);
    FOR_EACH (const struct process_entry, entry, candidates)
        g_ptr_array_add(names, g_strdup_printf("%d (%s)", entry->pid, entry->program));
    text_append_list(list, names, CANDIDATES_NAMED);
    if (candidates->len == 0)
        fail(error, ERROR_USAGE, "no process here is worth a look; give a pid or a file");
    else
        fail(error, ERROR_USAGE, "give a pid, or --all: there are %s", list->str);
}

static void add_candidates(struct checks *checks, bool all, const struct setup *setup)
{
    g_autoptr(GPtrArray) candidates = processes_list();
    if (candidates->len == 0 || (!all && candidates->len > 1)) {
        struct watched none = {};
        fail_to_choose(candidates, &none.error);
        add_watched(checks, 0, none);
        return;
    }
    FOR_EACH (const struct process_entry, entry, candidates) {
        g_autofree char *pid = g_strdup_printf("%d", entry->pid);
        add_sources(checks, (char *[]){pid, nullptr}, setup);
    }
}

static bool all_are_pids(char *const *operands)
{
    for (; *operands; operands++)
        if (!session_names_a_pid(*operands))
            return false;
    return true;
}

static void sample_all(struct checks *checks, const struct options *options,
                       const struct setup *setup)
{
    if (!options->operands[0])
        add_candidates(checks, options->all, setup);
    else if (!all_are_pids(options->operands))
        add_sources(checks, options->operands, setup);
    else
        for (char **pid = options->operands; *pid; pid++)
            add_sources(checks, (char *[]){*pid, nullptr}, setup);
    struct window window = {options->probe ? 0 : options->window_ns, options->interval_ns};
    window_run(window, (struct watched *)(void *)checks->watched->data, checks->watched->len,
               progress_show);
    FOR_EACH_VALUE (const struct watched, watched, checks->watched) {
        int pid = g_array_index(checks->pids, int, checks->verdicts->len);
        g_ptr_array_add(checks->verdicts, window_verdict(watched, pid));
    }
}

/* A finding outranks a partial read, and that outranks OK. */
static int rank_of(const struct verdict *verdict)
{
    static const int ranks[] = {
        [STATUS_OK] = 0, [STATUS_UNKNOWN] = 1, [STATUS_WARNING] = 2, [STATUS_CRITICAL] = 3};
    return ranks[verdict->status];
}

static int worst_first(const void *left, const void *right)
{
    return rank_of(*(struct verdict *const *)right) - rank_of(*(struct verdict *const *)left);
}

static bool proves_a_hang(const struct verdict *verdict)
{
    FOR_EACH_VALUE (const struct episode, episode, verdict->episodes)
        if (episode->finding->rule->hangs && episode->finding->confidence == CONFIDENCE_PROVEN &&
            episode->finding->severity == SEVERITY_CRITICAL && !episode->ended)
            return true;
    return false;
}

/* Under --all, a process that has ended or lacks the wanted pool is no reason for doubt. */
static bool is_beside_the_point(const struct verdict *verdict, const struct watched *watched)
{
    return verdict->status == STATUS_UNKNOWN &&
           (g_error_matches(watched->error, POOLSCOPE_ERROR, ERROR_GONE) ||
            (verdict->diagnosis && verdict->diagnosis->no_match &&
             !verdict->diagnosis->snapshot->incomplete));
}

static void drop_bystanders(struct checks *checks)
{
    for (guint i = checks->verdicts->len; i-- > 0 && checks->verdicts->len > 1;)
        if (is_beside_the_point(checks->verdicts->pdata[i],
                                &g_array_index(checks->watched, struct watched, i)))
            g_ptr_array_remove_index(checks->verdicts, i);
}

static int exit_status(const struct options *options, const GPtrArray *verdicts)
{
    bool hangs = false;
    bool unknown = false;
    const struct verdict *worst = verdicts->pdata[0];
    FOR_EACH (const struct verdict, verdict, verdicts) {
        worst = rank_of(verdict) > rank_of(worst) ? verdict : worst;
        hangs |= proves_a_hang(verdict);
        unknown |= verdict->error != nullptr;
    }

    if (options->probe)
        return hangs ? STATUS_CRITICAL : STATUS_OK;
    if (worst->status == STATUS_WARNING && g_strcmp0(options->fail_on, "critical") == 0)
        return unknown ? STATUS_UNKNOWN : STATUS_OK;
    return (int)worst->status;
}

static void write_verdicts(const struct output *output, const struct options *options,
                           const GPtrArray *verdicts)
{
    if (options_format_is(options, "html")) {
        report_html(output->file, verdicts);
        return;
    }
    if (options_format_is(options, "prometheus")) {
        report_prometheus(output->file, verdicts);
        return;
    }
    FOR_EACH (const struct verdict, verdict, verdicts) {
        if (options_format_is(options, "json")) {
            report_json(output->file, verdict, !options->all && verdicts->len == 1);
        } else {
            fputs(verdict_at ? "\n" : "", output->file);
            report_text(output->file, verdict, output_has_colour(output));
        }
    }
}

/* The report names the error too, and once is enough where both streams go to one place. */
static void repeat_errors(const struct options *options, const GPtrArray *verdicts)
{
    struct stat out;
    struct stat err;
    if (!options->output && fstat(STDOUT_FILENO, &out) == 0 && fstat(STDERR_FILENO, &err) == 0 &&
        out.st_dev == err.st_dev && out.st_ino == err.st_ino)
        return;
    FOR_EACH (const struct verdict, verdict, verdicts)
        if (verdict->status == STATUS_UNKNOWN)
            output_complain(verdict->error);
}

/*
 * An error alone does not take the place of a report that people may still need. A program that
 * reads the file would take an old "ok" for the present state, so its formats are always replaced.
 */
static bool keeps_earlier_report(const struct options *options, const GPtrArray *verdicts)
{
    FOR_EACH (const struct verdict, verdict, verdicts)
        if (verdict->diagnosis)
            return false;
    return (options_format_is(options, "text") || options_format_is(options, "html")) &&
           output_would_replace(options->output);
}

static int report(const struct options *options, const GPtrArray *verdicts, GError **error)
{
    struct output output;
    struct options shown = *options;
    if (keeps_earlier_report(options, verdicts)) {
        g_autofree char *note =
            g_strdup_printf("nothing was read, so %s is left as it was", options->output);
        output_complain(note);
        shown.output = nullptr;
        shown.format = "text";
    }
    bool written = output_open(&output, shown.output, error);
    if (written) {
        write_verdicts(&output, &shown, verdicts);
        written = output_close(&output, error);
    }
    repeat_errors(&shown, verdicts);
    return written || options->probe ? exit_status(options, verdicts) : STATUS_UNKNOWN;
}

int command_check(const struct options *options, GError **error)
{
    if (options->all && options->operands[0]) {
        fail(error, ERROR_USAGE, "--all takes no source");
        return STATUS_UNKNOWN;
    }
    g_autoptr(GError) setup_error = nullptr;
    g_autoptr(Setup) setup = setup_new(options, true, &setup_error);
    g_autoptr(GArray) watched = ARRAY_OF(struct watched);
    g_autoptr(GArray) pids = ARRAY_OF(int);
    g_autoptr(GPtrArray) verdicts = g_ptr_array_new_with_free_func((GDestroyNotify)verdict_free);
    struct checks checks = {watched, pids, verdicts};
    g_array_set_clear_func(watched, watched_clear);
    if (!output_check(options->output, error))
        return STATUS_UNKNOWN;
    if (!setup) {
        g_ptr_array_add(verdicts, verdict_new_unknown(0, setup_error->message));
        report(options, verdicts, error);
        return STATUS_UNKNOWN;
    }
    setup->session.plan.once = options->probe || options->window_ns == 0;
    setup->session.keep_trends = options_format_is(options, "html");
    sample_all(&checks, options, setup);
    if (options->all)
        drop_bystanders(&checks);
    // Metrics number the replicas in this order, which must not change with their health.
    if (!options_format_is(options, "prometheus"))
        g_ptr_array_sort(verdicts, worst_first);
    return report(options, verdicts, error);
}

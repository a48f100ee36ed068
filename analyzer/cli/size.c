/* `poolscope size`: advice from a source, from given figures, or from both. */
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "pipeline/sizer.h"
#include "report/sizing.h"

/* No real figure comes near either, and between them all the arithmetic stays finite. */
static constexpr double LEAST_FIGURE = 1e-6;
static constexpr double GREATEST_FIGURE = 1e9;

struct suffix {
    const char *text;
    double scale;
};

#define SUFFIXES(...) ((const struct suffix[]){__VA_ARGS__, {}})

static const struct form {
    const struct suffix *suffixes; /* nullptr for a time */
    bool whole;
    const char *wanted;
} forms[FIGURES] = {
    [FIGURE_CORES] = {SUFFIXES({"", 1}, {"m", 1e-3}), false, "a number above 0, such as 8 or 500m"},
    [FIGURE_UTILISATION] = {SUFFIXES({"", 1}, {"%", 1e-2}), false,
                            "a share above 0 and at most 1, such as 0.8 or 80%"},
    [FIGURE_COMPUTE_S] = {nullptr, false, "a time above 0 with its unit, such as 10ms"},
    [FIGURE_WAIT_S] = {nullptr, false,
                       "a time with its unit, such as 90ms, or 0 for pure computing"},
    [FIGURE_RATE] = {SUFFIXES({"", 1}, {"/s", 1}, {"/m", 1.0 / 60}, {"/h", 1.0 / 3600}), false,
                     "tasks a second, above 0, such as 400 or 400/s"},
    [FIGURE_CONNECTIONS] = {SUFFIXES({"", 1}), true, "a whole number above 0"},
    [FIGURE_REPLICAS] = {SUFFIXES({"", 1}), true, "a whole number above 0"},
    [FIGURE_BUDGET_S] = {nullptr, false, "a time above 0 with its unit, such as 250ms"},
};

/* NAN if @text is not of that form. */
static double parse(const struct form *form, const char *text)
{
    int64_t ns = 0;
    if (!form->suffixes)
        return text_parse_duration(text, &ns) ? seconds_of(ns) : (double)NAN;
    char *end = nullptr;
    double number = g_ascii_strtod(text, &end);
    for (const struct suffix *suffix = form->suffixes; suffix->text; suffix++)
        if (strcmp(end, suffix->text) == 0 && (!form->whole || number == floor(number)))
            return number * suffix->scale;
    return NAN;
}

static bool read_figures(const struct options *options, struct figures *given, GError **error)
{
    for (enum figure figure = 0; figure < FIGURES; figure++) {
        const char *text = options->figures[figure];
        if (!text)
            continue;
        double value = parse(&forms[figure], text);
        if (!(value >= (figure == FIGURE_WAIT_S ? 0 : LEAST_FIGURE) &&
              value <= (figure == FIGURE_UTILISATION ? 1 : GREATEST_FIGURE)))
            return fail(error, ERROR_USAGE, "--%s takes %s, not \"%s\"", figure_names[figure],
                        forms[figure].wanted, text);
        figures_offer(given, figure, value, ORIGIN_GIVEN);
    }
    if (options->figures[FIGURE_REPLICAS] && !options->figures[FIGURE_CONNECTIONS])
        return fail(error, ERROR_USAGE, "--replicas needs the --connections that they share");
    if (figures_get(given, FIGURE_REPLICAS) > figures_get(given, FIGURE_CONNECTIONS))
        return fail(error, ERROR_USAGE, "%s replicas cannot each have one of %s connections",
                    options->figures[FIGURE_REPLICAS], options->figures[FIGURE_CONNECTIONS]);
    if (options->operands[0])
        return true;
    figures_offer(given, FIGURE_CORES, g_get_num_processors(), ORIGIN_ASSUMED);
    return options->figures[FIGURE_COMPUTE_S] ||
           fail(error, ERROR_USAGE,
                "size needs a pid or a recording to measure, or figures with at least --compute; "
                "see poolscope size --help");
}

static bool check_has_pools(const struct diagnosis *diagnosis, GError **error)
{
    if (diagnosis->no_match)
        return fail(error, ERROR_USAGE, "%s", diagnosis->no_match);
    return diagnosis->pools->len > 0 ||
           fail(error, ERROR_UNREADABLE, "%s",
                diagnosis->snapshot->incomplete ?: "the source has no pool of threads");
}

static int report(const struct options *options, const struct diagnosis *diagnosis,
                  const GPtrArray *sizings, GError **error)
{
    struct output output;
    if (!output_open(&output, options->output, error))
        return STATUS_UNKNOWN;
    if (options_format_is(options, "json"))
        report_sizing_json(output.file, diagnosis, sizings);
    else
        report_sizing_text(output.file, diagnosis, sizings);
    bool sized = false;
    FOR_EACH (const struct sizing, sizing, sizings)
        sized |= !sizing->refusal;
    return output_close(&output, error) && sized ? STATUS_OK : STATUS_UNKNOWN;
}

int command_size(const struct options *options, GError **error)
{
    struct figures given = {};
    if (!read_figures(options, &given, error) || !output_check(options->output, error))
        return STATUS_UNKNOWN;
    g_autoptr(Setup) setup = setup_new(options, true, error);
    if (!setup)
        return STATUS_UNKNOWN;
    setup->session.horizon_ns = INT64_MAX;
    // Waiting for a running thread's stack would time each sample to when that thread blocks.
    setup->session.plan.running_wait_ns = 0;
    g_autoptr(Session) session = nullptr;
    const struct diagnosis *diagnosis = nullptr;
    if (options->operands[0]) {
        struct window window = {options->window_ns, options->interval_ns};
        session = session_open(options->operands, &setup->session, error);
        diagnosis = session ? sizer_measure(session, window, progress_show, error) : nullptr;
        if (!diagnosis || !check_has_pools(diagnosis, error))
            return STATUS_UNKNOWN;
    }
    struct arena *arena = arena_new();
    int status =
        report(options, diagnosis, sizer_advise(arena, setup->book, diagnosis, &given), error);
    arena_free(arena);
    return status;
}

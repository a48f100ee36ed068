#include "report/sizing.h"

#include <math.h>

#include "base/clock.h"
#include "base/text.h"
#include "report/phrases.h"

enum {
    TITLE_WIDTH = 14,
    MOST_REFUSALS = 10,
};

/* Two significant digits at least, so that the working can be checked by hand. */
static void append_amount(GString *out, double number)
{
    if (number > 0 && number < 1)
        g_string_append_printf(out, "%.2g", fmax(number, 1e-4));
    else
        text_append_number(out, number);
}

/* Appends @pattern, with the next of the doubles for each "#" (an amount) or "@" (a time). */
static void say(GString *out, const char *pattern, ...)
{
    va_list numbers;
    va_start(numbers, pattern);
    for (const char *at = pattern; *at; at++) {
        double number = *at == '#' || *at == '@' ? va_arg(numbers, double) : 0;
        if (*at == '@' && number < 1) {
            append_amount(out, number * 1000);
            g_string_append(out, " ms");
        } else if (*at == '@') {
            text_append_seconds(out, number);
        } else if (*at == '#') {
            append_amount(out, number);
        } else {
            g_string_append_c(out, *at);
        }
    }
    va_end(numbers);
}

static GString *row(GString *out, const char *title)
{
    g_string_append_printf(out, "\n  %-*s", TITLE_WIDTH, title);
    return out;
}

static double figure(const struct sizing *sizing, enum figure which)
{
    return figures_get(&sizing->figures, which);
}

static void append_measurements(GString *out, const struct sizing *sizing)
{
    const struct subject *pool = sizing->pool->subject;
    say(row(out, "Measured"), "# of # threads busy", sizing_fact(sizing, FACT_POOL_MEAN_BUSY),
        sizing_fact(sizing, FACT_POOL_WORKERS));
    if (!isnan(sizing_fact(sizing, FACT_POOL_CPU_CORES)))
        say(out, ", on # cores", sizing_fact(sizing, FACT_POOL_CPU_CORES));
    if (!isnan(sizing_fact(sizing, FACT_POOL_QUEUED)))
        say(out, "; # queued", sizing_fact(sizing, FACT_POOL_QUEUED));
    if (!isnan(sizing_fact(sizing, FACT_POOL_ARRIVAL_PER_S)))
        say(row(out, ""), "# arrive and # complete a second",
            sizing_fact(sizing, FACT_POOL_ARRIVAL_PER_S),
            sizing_fact(sizing, FACT_POOL_COMPLETED_PER_S));
    if (sizing_fact(sizing, FACT_POOL_REJECTED_PER_S) > 0)
        say(out, "; # more are rejected", sizing_fact(sizing, FACT_POOL_REJECTED_PER_S));
    if (!isnan(sizing_fact(sizing, FACT_POOL_WAIT_S)))
        say(row(out, ""), "a task takes @: @ computing, @ waiting, @ runnable without a CPU",
            sizing_fact(sizing, FACT_POOL_TASK_S), sizing_fact(sizing, FACT_POOL_COMPUTE_S),
            sizing_fact(sizing, FACT_POOL_WAIT_S), sizing_fact(sizing, FACT_POOL_RUNNABLE_S));
    if (sizing->task_s > sizing->service_s)
        say(row(out, ""), "@ of the wait is a queue for a connection, and is left out below",
            sizing->task_s - sizing->service_s);
    if (subject_value(pool, FACT_POOL_QUEUE_WAIT_P99_S).known)
        say(row(out, ""), "queue wait: median @, p99 @ (observed)",
            sizing_fact(sizing, FACT_POOL_QUEUE_WAIT_MEDIAN_S),
            sizing_fact(sizing, FACT_POOL_QUEUE_WAIT_P99_S));
    else if (subject_value(pool, FACT_POOL_QUEUE_WAIT_MEDIAN_S).known)
        say(row(out, ""), "queue wait: mean @ (by Little's law)",
            sizing_fact(sizing, FACT_POOL_QUEUE_WAIT_MEDIAN_S));
}

static void append_given(GString *out, const struct sizing *sizing)
{
    const char *separator = nullptr;
    for (enum figure which = 0; which < FIGURES; which++) {
        if (sizing->figures.origin[which] != ORIGIN_GIVEN)
            continue;
        bool is_time =
            which == FIGURE_COMPUTE_S || which == FIGURE_WAIT_S || which == FIGURE_BUDGET_S;
        g_string_append_printf(separator ? out : row(out, "Given"), "%s%s ", separator ?: "",
                               figure_names[which]);
        say(out, is_time ? "@" : which == FIGURE_RATE ? "#/s" : "#", figure(sizing, which));
        separator = ", ";
    }
}

static void append_formulas(GString *out, const struct sizing *sizing)
{
    double cores = figure(sizing, FIGURE_CORES);
    row(out, "CPU formula");
    if (sizing->is_virtual)
        say(out, "does not apply: a virtual thread that waits takes up no carrier");
    else if (isnan(cores))
        say(out, "needs --cores");
    else if (sizing->only_computes)
        say(out, "# cores + 1 = # threads, for tasks that only compute", ceil(cores),
            sizing->cpu_formula);
    else if (isnan(sizing->service_s))
        say(out, "# cores x # x (1 + # waiting / # computing) = # threads", cores,
            figure(sizing, FIGURE_UTILISATION), sizing->connections_needed, sizing->cores_needed,
            sizing->cpu_formula);
    else
        say(out, "# cores x # x (1 + @ / @) = # threads", cores, figure(sizing, FIGURE_UTILISATION),
            figure(sizing, FIGURE_WAIT_S), figure(sizing, FIGURE_COMPUTE_S), sizing->cpu_formula);
    row(out, "Little's law");
    if (isnan(sizing->in_flight))
        say(out, "needs --rate");
    else if (isnan(sizing->service_s))
        say(out, "# tasks in flight, as seen", sizing->in_flight);
    else
        say(out, "#/s x @ = # tasks in flight", figure(sizing, FIGURE_RATE), sizing->service_s,
            sizing->in_flight);
    if (sizing->demand_hidden)
        say(out, ", at least");
}

static void append_need(GString *out, const struct sizing *sizing, enum figure time, double need)
{
    if (!isnan(figure(sizing, time)))
        say(out, "#/s x @ = ", figure(sizing, FIGURE_RATE), figure(sizing, time));
    say(out, "# needed", need);
}

static void append_needs(GString *out, const struct sizing *sizing)
{
    if (!isnan(sizing->cores_needed)) {
        double cores = figure(sizing, FIGURE_CORES);
        append_need(row(out, "Cores"), sizing, FIGURE_COMPUTE_S, sizing->cores_needed);
        if (!isnan(cores))
            say(out, ", of # (# at the target utilisation)", cores,
                cores * figure(sizing, FIGURE_UTILISATION));
    }
    if (isnan(sizing->connections_needed) || sizing->only_computes)
        return;
    append_need(row(out, "Connections"), sizing, FIGURE_WAIT_S, sizing->connections_needed);
    say(out, isnan(sizing->connections) ? ", if tasks hold one as they wait" : ", of #",
        sizing->connections);
    if (sizing->connections < figure(sizing, FIGURE_CONNECTIONS))
        say(out, " (# among # replicas)", figure(sizing, FIGURE_CONNECTIONS),
            figure(sizing, FIGURE_REPLICAS));
}

static void append_advice(GString *out, const struct sizing *sizing)
{
    static const char *const reasons[CAPS] = {
        [CAP_DEMAND] = "the demand, with room to spare",
        [CAP_CPU] = "the cores",
        [CAP_CONNECTIONS] = "the connections",
        [CAP_LOCK] = "a lock",
        [CAP_MEMORY] = "the free memory",
        [CAP_DESCRIPTORS] = "the limit on descriptors",
        [CAP_PIDS] = "the limit on pids",
    };
    g_string_append(row(out, "Bottleneck"), bottleneck_names[sizing->bottleneck] ?: "needs --rate");
    if (sizing->is_virtual) {
        say(row(out, "Advice"), "do not pool virtual threads; limit what they wait for to ");
        say(out, isnan(sizing->permits) ? "what it can take" : "# at once", sizing->permits);
    } else {
        say(row(out, "Threads"), "start at # (range # to #), set by ", sizing->threads,
            sizing->threads_low, sizing->threads_high);
        g_string_append(out, reasons[sizing->cap]);
        if (!isnan(sizing->queue))
            say(row(out, "Queue"), "#/s x @ = # tasks", figure(sizing, FIGURE_RATE),
                figure(sizing, FIGURE_BUDGET_S), sizing->queue);
        if (sizing->policy != POLICY_UNKNOWN)
            g_string_append(row(out, "When full"),
                            sizing->policy == POLICY_ABORT
                                ? "reject the task, so that its caller fails fast"
                                : "let the caller run the task, which slows the source down");
    }
    g_string_append_c(out, '\n');
    g_auto(GStrv) lines = g_strsplit(sizing->code ?: "", "\n", -1);
    for (char **line = lines; *line; line++)
        g_string_append_printf(out, "\n    %s%s", *line, line[1] ? "" : "\n");
    g_string_append(out, "\n  This is a starting point: apply it, then measure again.\n");
    FOR_EACH (const char, note, sizing->notes)
        g_string_append_printf(out, "  - %s\n", note);
}

static void append_sizing(GString *out, const struct sizing *sizing)
{
    if (sizing->pool)
        g_string_append_printf(out, "%s (%s): ", sizing->pool->name,
                               subject_text(sizing->pool->subject, FACT_POOL_KIND));
    if (sizing->is_virtual)
        say(out,
            isnan(sizing->permits) ? "a limit on the resource, not a pool"
                                   : "a limit of # on the resource, not a pool",
            sizing->permits);
    else
        say(out, sizing->threads > 1 ? "about # threads" : "# thread", sizing->threads);
    if (!isnan(sizing->queue))
        say(out, " and a queue of #", sizing->queue);
    double limit = sizing_fact(sizing, FACT_POOL_LIMIT);
    if (sizing->bottleneck == BOTTLENECK_NONE && limit >= sizing->threads_low && isfinite(limit))
        say(out, "; its present # can keep up", limit);
    g_string_append_c(out, '\n');
    if (!isnan(sizing_fact(sizing, FACT_POOL_MEAN_BUSY)))
        append_measurements(out, sizing);
    append_given(out, sizing);
    append_formulas(out, sizing);
    append_needs(out, sizing);
    append_advice(out, sizing);
}

void report_sizing_text(FILE *out, const struct diagnosis *diagnosis, const GPtrArray *sizings)
{
    g_autoptr(GString) text = g_string_new(nullptr);
    if (diagnosis) {
        phrase_source(text, diagnosis);
        phrase_count(g_string_append(text, ": "), diagnosis->samples, "sample");
        say(text, diagnosis->elapsed_ns ? " over @\n" : "\n", seconds_of(diagnosis->elapsed_ns));
    }
    FOR_EACH (const struct sizing, sizing, sizings)
        if (!sizing->refusal)
            append_sizing(diagnosis ? g_string_append_c(text, '\n') : text, sizing);
    unsigned refused = 0;
    FOR_EACH (const struct sizing, sizing, sizings)
        if (sizing->refusal && ++refused <= MOST_REFUSALS)
            g_string_append_printf(text, "%sCannot size %s: %s.\n", refused == 1 ? "\n" : "",
                                   sizing->pool->name, sizing->refusal);
    if (refused > MOST_REFUSALS)
        g_string_append_printf(text, "Nor %u more; choose among them with --pool.\n",
                               refused - MOST_REFUSALS);
    fputs(text->str, out);
}

#include "report/sizing.h"

#include <math.h>

#include "report/json.h"

static constexpr int MS_PER_S = 1000;

struct entry {
    const char *key;
    double number;
};

static json_t *json_of_number(double number)
{
    // 400 x 0.09 should read 36, and not 36.0.
    double tidy = fabs(number - round(number)) < 1e-9 ? round(number) : number;
    return json_of_value((struct value){!isnan(number), tidy, nullptr}, UNIT_NUMBER);
}

static void add_numbers(json_t *object, const struct sizing *sizing)
{
    const struct figures *figures = &sizing->figures;
    // What was measured is known even where there is no advice.
    const struct entry measured[] = {
        {"threads", sizing_fact(sizing, FACT_POOL_WORKERS)},
        {"arrival_per_s", figures->origin[FIGURE_RATE]
                              ? figures->value[FIGURE_RATE]
                              : sizing_fact(sizing, FACT_POOL_ARRIVAL_PER_S)},
        {"completed_per_s", sizing_fact(sizing, FACT_POOL_COMPLETED_PER_S)},
        {"rejected_per_s", sizing_fact(sizing, FACT_POOL_REJECTED_PER_S)},
        {"queue_wait_median_ms", sizing_fact(sizing, FACT_POOL_QUEUE_WAIT_MEDIAN_S) * MS_PER_S},
        {"queue_wait_p99_ms", sizing_fact(sizing, FACT_POOL_QUEUE_WAIT_P99_S) * MS_PER_S},
        {"runnable_ms", sizing_fact(sizing, FACT_POOL_RUNNABLE_S) * MS_PER_S},
    };
    const struct entry derived[] = {
        {"task_ms", sizing->task_s * MS_PER_S},
        {"compute_ms", figures_get(figures, FIGURE_COMPUTE_S) * MS_PER_S},
        {"wait_ms", figures_get(figures, FIGURE_WAIT_S) * MS_PER_S},
        {"connection_wait_ms", (sizing->task_s - sizing->service_s) * MS_PER_S},
        {"cores", figures_get(figures, FIGURE_CORES)},
        {"utilisation", figures_get(figures, FIGURE_UTILISATION)},
        {"budget_ms", figures_get(figures, FIGURE_BUDGET_S) * MS_PER_S},
        {"connections", sizing->connections},
        {"cpu_formula_threads", sizing->cpu_formula},
        {"littles_law_in_flight", sizing->in_flight},
        {"cores_needed", sizing->cores_needed},
        {"connections_needed", sizing->connections_needed},
        {"recommended_threads", sizing->threads},
        {"threads_low", sizing->threads_low},
        {"threads_high", sizing->threads_high},
        {"recommended_queue", sizing->queue},
        {"recommended_permits", sizing->permits},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(measured); i++)
        json_object_set_new(object, measured[i].key, json_of_number(measured[i].number));
    for (size_t i = 0; i < G_N_ELEMENTS(derived); i++)
        json_object_set_new(object, derived[i].key,
                            sizing->refusal ? json_null() : json_of_number(derived[i].number));
}

static json_t *json_of_sizing(const struct sizing *sizing)
{
    const struct subject *pool = sizing->pool ? sizing->pool->subject : nullptr;
    bool sized = !sizing->refusal;
    json_t *object = json_pack("{ss? ss? ss?}", "name", pool ? pool->name : nullptr, "kind",
                               pool ? subject_text(pool, FACT_POOL_KIND) : nullptr, "cannot_size",
                               sizing->refusal);
    add_numbers(object, sizing);
    json_t *origins = json_object();
    for (enum figure figure = 0; figure < FIGURES; figure++)
        if (sizing->figures.origin[figure] != ORIGIN_NONE)
            json_object_set_new(origins, figure_names[figure],
                                json_string(origin_names[sizing->figures.origin[figure]]));
    json_object_update_new(
        object,
        json_pack("{ss? ss? ss? ss? so ss? so so}", "queue_wait_method",
                  pool ? subject_text(pool, FACT_POOL_QUEUE_WAIT_METHOD) : nullptr, "bottleneck",
                  sized ? bottleneck_names[sizing->bottleneck] : nullptr, "set_by",
                  sized ? cap_names[sizing->cap] : nullptr, "policy",
                  sizing->policy ? policy_names[sizing->policy] : nullptr, "demand_is_lower_bound",
                  sized ? json_boolean(sizing->demand_hidden) : json_null(), "code", sizing->code,
                  "origins", origins, "assumptions",
                  sized ? json_of_texts(sizing->notes) : json_array()));
    return object;
}

void report_sizing_json(FILE *out, const struct diagnosis *diagnosis, const GPtrArray *sizings)
{
    struct json_stream stream = json_stream_begin(out, true);
    json_stream_add(&stream, "schema", json_integer(JSON_SCHEMA));
    json_stream_add(&stream, "source", diagnosis ? json_of_source(diagnosis) : json_null());
    json_stream_open_list(&stream, "pools");
    FOR_EACH (const struct sizing, sizing, sizings)
        json_stream_add(&stream, nullptr, json_of_sizing(sizing));
    json_stream_close_list(&stream);
    json_stream_end(&stream);
}

/* When findings start and end, the metrics, and the limit on captures. */
#include "support/test.h"

#include <string.h>

#include "analysis/analysis.h"
#include "catalog/load.h"
#include "monitor/alerts.h"
#include "monitor/vault.h"
#include "report/metric_labels.h"
#include "report/prometheus.h"

static const struct rule rule = {.id = "pool-saturated"};

static void log_event(struct event *event, void *log)
{
    g_string_append_c(log, "S!E"[event->kind]);
}

static void add_finding(struct verdict *verdict, uint64_t key, enum severity severity)
{
    static const struct subject subject = {.name = "orders"};
    struct arena *arena = verdict->diagnosis->arena;
    struct finding *finding = arena_alloc(arena, sizeof *finding);
    *finding = (struct finding){.rule = &rule,
                                .key = key,
                                .severity = severity,
                                .subject = &subject,
                                .pools = arena_list(arena)};
    verdict_add(verdict, (struct episode){.finding = finding, .diagnosis = verdict->diagnosis});
}

/* A sample a second: "w" and "c" have the finding, "k" has it under a new key, "2" has two of one
 * name, "." lacks it, and "?" is unreadable. Gives S for a start, ! for worse and E for an end. */
static char *events_of(const char *samples)
{
    GString *log = g_string_new(nullptr);
    g_autoptr(Alerts) alerts = alerts_new(log_event, log);
    for (const char *at = samples; *at; at++) {
        g_autoptr(Diagnosis) diagnosis = diagnosis_new(snapshot_new(), nullptr);
        g_autoptr(Verdict) verdict = verdict_new(diagnosis);
        diagnosis->snapshot->incomplete = *at == '?' ? "unreadable" : nullptr;
        if (strchr("wc2", *at))
            add_finding(verdict, 1, *at == 'c' ? SEVERITY_CRITICAL : SEVERITY_WARNING);
        if (strchr("k2", *at))
            add_finding(verdict, 2, SEVERITY_WARNING);
        alerts_update(alerts, verdict, (at - samples) * NS_PER_S);
    }
    return g_string_free(log, FALSE);
}

static void each_finding_starts_and_ends_once(void **)
{
    static const char *const cases[][2] = {
        {"........", ""},     {"wwww........", "SE"},
        {"w..w....w.w", "S"}, {"wwccwwcc......", "S!E"},
        {"wwkkww", "S"},      {"2222wwwwwww", "SSE"},
        {"w??????????", "S"}, {"w.......w.......w.......w.......w", "SES"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *events = events_of(cases[i][0]);
        assert_string_equal(events, cases[i][1]);
    }
}

static void labels_lose_what_changes_with_a_restart(void **)
{
    static const char *const cases[][2] = {
        {"qtp1865127310", "qtpN"},
        {"http-nio-8080-exec", "http-nio-8080-exec"},
        {"http-nio-41873-exec", "http-nio-N-exec"},
        {"pool-3-thread", "pool-3-thread"},
        {"Scheduler@1b6d3586-cafe", "Scheduler@N-cafe"},
        {"app-0e3a6c1e-face-4bad-9c1d-7f2b8e5d4a10-stream", "app-N-stream"},
        {"facade-größe", "facade-größe"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GString) label = g_string_new(nullptr);
        label_append_stable(label, cases[i][0], true);
        assert_string_equal(label->str, cases[i][1]);
    }
}

/* The metrics of two like processes, with a pool of one thread for each of @pools. */
static char *metrics_of(const GPtrArray *pools)
{
    g_autoptr(Rulebook) book = rulebook_load(&(struct rulebook_request){}, nullptr);
    g_autoptr(Names) names = names_new();
    g_autoptr(Analysis) analysis = analysis_new(book->catalog, NS_PER_S);
    struct snapshot *snapshot = snapshot_new();
    snapshot->program = "Shop";
    snapshot->runtime = "hotspot";
    const struct frame *frame = names_frame(names, names_string(names, "Shop.run"), nullptr, 1);
    FOR_EACH (const char, pool, pools) {
        struct thread *thread = snapshot_add_thread(snapshot);
        thread->id = pool_at;
        thread->name = names_take(names, g_strdup_printf("%s-1", pool));
        thread->stack = names_stack(names, &frame, 1, STACK_COMPLETE);
    }
    g_autoptr(Diagnosis) diagnosis = analysis_group(analysis, snapshot);
    analysis_derive(analysis, diagnosis);
    g_autoptr(Verdict) verdict = verdict_new(diagnosis);
    g_autoptr(GPtrArray) verdicts = g_ptr_array_new();
    g_ptr_array_add(verdicts, verdict);
    g_ptr_array_add(verdicts, verdict);
    char *text = nullptr;
    FILE *out = open_memstream(&text, &(size_t){});
    report_prometheus(out, verdicts);
    fclose(out);
    return text;
}

static void metrics_are_escaped_merged_and_bounded(void **)
{
    g_autoptr(GPtrArray) pools = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(pools, g_strdup("say \"hi\\"));
    for (int i = 0; i < 50; i++)
        g_ptr_array_add(pools, g_strdup_printf("job-%d-worker", i));
    for (int i = 0; i < 26 * 26; i++)
        g_ptr_array_add(pools, g_strdup_printf("tenant-%c%c", 'a' + i / 26, 'a' + i % 26));
    g_autofree char *text = metrics_of(pools);
    assert_contains(text,
                    "pool_threads{program=\"Shop\",replica=\"1\",pool=\"say \\\"hi\\\\\"} 1\n");
    assert_contains(text,
                    "pool_threads{program=\"Shop\",replica=\"0\",pool=\"job-N-worker\"} 50\n");
    assert_contains(text, "pool=\"other\"");
    assert_lacks(text, "pool_queued_tasks");
    g_auto(GStrv) series = g_strsplit(text, "\npoolscope_pool_threads{", -1);
    assert_int_equal(g_strv_length(series) - 1, 2 * (MAX_POOL_LABELS + 1));
}

static void only_the_oldest_captures_make_room(void **)
{
    const char *directory = scratch_directory("vault");
    const char *mine = scratch_file("vault/incident.rec", "0123456789", -1);
    const char *old = scratch_file("vault/poolscope-20200101T000000Z-a.rec", "0123456789", -1);
    const char *newer = scratch_file("vault/poolscope-20210101T000000Z-a.rec", "0123456789", -1);
    struct vault *vault = vault_open(directory, 25, nullptr);
    const char *running = vault_claim(
        vault,
        &(struct event){.program = "../a b",
                        .episode = &(struct episode){.finding = &(struct finding){.rule = &rule}}});
    assert_contains(running, "/vault/poolscope-19700101T000000Z-.._a_b-0-pool-saturated-0.rec");
    assert_true(g_file_set_contents(running, "0123456789", -1, nullptr));
    assert_false(vault_make_room(vault, 16));
    assert_true(g_file_test(old, G_FILE_TEST_EXISTS));
    assert_true(vault_make_room(vault, 5));
    assert_false(g_file_test(old, G_FILE_TEST_EXISTS));
    assert_true(g_file_test(newer, G_FILE_TEST_EXISTS) && g_file_test(mine, G_FILE_TEST_EXISTS) &&
                g_file_test(running, G_FILE_TEST_EXISTS));
    vault_free(vault);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_finding_starts_and_ends_once),
        cmocka_unit_test(labels_lose_what_changes_with_a_restart),
        cmocka_unit_test(metrics_are_escaped_merged_and_bounded),
        cmocka_unit_test(only_the_oldest_captures_make_room),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

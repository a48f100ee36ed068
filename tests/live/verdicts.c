#include "live/verdicts.h"

#include "base/each.h"
#include "support/python.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

// Most samples only wait, and so does a check for up to 10 s.
enum {
    LANES = 6
};

struct trial {
    const struct verdict *verdict;
    const struct jdk *jdk;
    const char *python;
};

#define expect(run, condition, ...)                                                                \
    ((condition) ? (void)0                                                                         \
                 : fail_msg("%s\n%s%s", g_strdup_printf(__VA_ARGS__), (run)->out, (run)->err))

static char **split(const char *list)
{
    return g_strsplit(list ? list : "", ",", -1);
}

static bool matches_any(char **globs, const char *name)
{
    for (char **glob = globs; *glob; glob++)
        if (fnmatch(*glob, name, 0) == 0)
            return true;
    return false;
}

json_t *verdict_pool(json_t *report, const char *glob)
{
    json_t *pools = json_at(report, "pools");
    json_t *found = nullptr;
    int matches = 0;
    for (size_t i = 0; i < json_array_size(pools); i++)
        if (fnmatch(glob, json_text_at(json_array_get(pools, i), "name"), 0) == 0) {
            found = json_array_get(pools, i);
            matches++;
        }
    if (matches != 1)
        fail_msg("%d pools match %s in: %s", matches, glob, json_dumps(pools, 0));
    return found;
}

json_t *verdict_stuck_executor(json_t *report, const char *glob, int workers, int queued)
{
    json_t *pool = verdict_pool(report, glob);
    assert_string_equal(json_text_at(pool, "kind"), "ThreadPoolExecutor");
    assert_string_equal(json_text_at(pool, "grouped_by"), "executor");
    assert_int_equal(json_integer_at(pool, "threads"), workers);
    assert_int_equal(json_integer_at(pool, "busy"), workers);
    assert_int_equal(json_integer_at(pool, "core"), workers);
    assert_int_equal(json_integer_at(pool, "max"), workers);
    assert_int_equal(json_integer_at(pool, "queued"), queued);
    assert_true(json_is_false(json_at(pool, "queue_bounded")));
    assert_true(json_is_null(json_at(pool, "queue_capacity")));
    assert_true(json_is_number(json_at(pool, "completed_per_s")));
    assert_true(json_number_value(json_at(pool, "completed_per_s")) == 0);
    return pool;
}

static void check_pools(const struct run *run, json_t *finding, const char *expected)
{
    g_auto(GStrv) globs = split(expected);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    json_t *ids = json_at(finding, "pools");
    for (size_t i = 0; i < json_array_size(ids); i++) {
        json_t *pool =
            json_find(json_at(run->json, "pools"), "id", json_string_value(json_array_get(ids, i)));
        const char *name = json_text_at(pool, "name");
        expect(run, matches_any(globs, name), "the pool %s is no part of this finding", name);
        g_ptr_array_add(names, (gpointer)name);
    }
    for (char **glob = globs; *glob; glob++) {
        bool named = false;
        FOR_EACH (const char, name, names)
            named |= fnmatch(*glob, name, 0) == 0;
        expect(run, named, "the finding leaves out the pool %s", *glob);
    }
}

static void check_words(const struct run *run, json_t *finding, const char *expected)
{
    g_autofree char *evidence = json_dumps(json_at(finding, "evidence"), 0);
    g_autofree char *text = g_strconcat(json_text_at(finding, "summary"), evidence, nullptr);
    g_auto(GStrv) words = split(expected);
    for (char **word = words; *word; word++)
        expect(run, strstr(text, *word), "the finding does not say \"%s\"", *word);
}

static void check_finding(const struct run *run, json_t *finding, const struct verdict *verdict)
{
    const char *severity = json_text_at(finding, "severity");
    const char *confidence = json_text_at(finding, "confidence");
    if (verdict->severity)
        expect(run, g_str_equal(severity, verdict->severity), "not %s", verdict->severity);
    else
        expect(run, !g_str_equal(severity, "info"), "only an info");
    if (verdict->confidence)
        expect(run, g_str_equal(confidence, verdict->confidence), "not %s", verdict->confidence);
    if (g_str_equal(verdict->rule, "pool-starved"))
        expect(run, g_str_equal(severity, "critical") == g_str_equal(confidence, "proven"),
               "starvation is critical exactly when it is proven");
    if (verdict->threads)
        expect(run, json_integer_at(finding, "thread_count") == verdict->threads, "not %d threads",
               verdict->threads);
    if (verdict->pools)
        check_pools(run, finding, verdict->pools);
    check_words(run, finding, verdict->words);
    expect(run, *json_text_at(finding, "advice"), "no advice");
}

static int status_of(json_t *finding)
{
    const char *severity = json_text_at(finding, "severity");
    return g_str_equal(severity, "critical") ? 2 : g_str_equal(severity, "warning");
}

static void check_findings(const struct run *run, const struct verdict *verdict)
{
    g_auto(GStrv) tolerated = split(verdict->also);
    json_t *findings = json_at(run->json, "findings");
    int found = 0;
    int status = 0;
    for (size_t i = 0; i < json_array_size(findings); i++) {
        json_t *finding = json_array_get(findings, i);
        const char *rule = json_text_at(finding, "rule");
        status = MAX(status, status_of(finding));
        if (g_strcmp0(rule, verdict->rule) == 0) {
            check_finding(run, finding, verdict);
            found++;
        } else {
            expect(run, status_of(finding) == 0 || matches_any(tolerated, rule), "false alarm: %s",
                   rule);
        }
    }
    if (verdict->rule)
        expect(run, found == MAX(verdict->findings, 1), "%d findings of %s", found, verdict->rule);
    assert_status(run, status);
    assert_string_equal(json_text_at(run->json, "status"),
                        ((const char *[]){"ok", "warning", "critical"})[status]);
}

static void sample_gets_its_verdict(void **state)
{
    const struct trial *trial = *state;
    const struct verdict *verdict = trial->verdict;
    int pid = 0;
    g_autoptr(Program) sample = trial->python ? python_start(trial->python, verdict->sample, &pid)
                                : trial->jdk  ? java_start(trial->jdk, "%s", verdict->sample)
                                              : native_start("%s", verdict->sample);
    g_autoptr(Run) run = run_poolscope("check --format json %d", pid ?: sample->pid);
    check_findings(run, verdict);
    g_auto(GStrv) unwanted = split(verdict->never);
    for (char **word = unwanted; *word; word++)
        assert_lacks(run->out, *word);
    assert_lacks(run->out, SECRET);
    assert_lacks(run->err, SECRET);
    if (verdict->inspect)
        verdict->inspect(run->json);
}

static void add_trial(GArray *tests, const struct verdict *verdict, const struct jdk *jdk,
                      const char *python)
{
    struct CMUnitTest test = live_test(sample_gets_its_verdict);
    test.name = jdk      ? g_strdup_printf("%s on JDK %d", verdict->sample, jdk->feature)
                : python ? g_strdup_printf("%s on %s", verdict->sample, python)
                         : verdict->sample;
    test.initial_state = g_memdup2(&(struct trial){verdict, jdk, python}, sizeof(struct trial));
    g_array_append_val(tests, test);
}

static void add_trials(GArray *tests, const struct verdict *verdict, int since)
{
    if (since == NO_JDK) {
        add_trial(tests, verdict, nullptr, nullptr);
        return;
    }
    if (since == ON_PYTHON) {
        if (verdict->every_python)
            FOR_EACH (const char, python, pythons())
                add_trial(tests, verdict, nullptr, python);
        else
            add_trial(tests, verdict, nullptr, SYSTEM_PYTHON);
        return;
    }
    FOR_EACH (const struct jdk, jdk, jdks()) {
        if (jdk->feature < since || (verdict->until && jdk->feature > verdict->until))
            continue;
        add_trial(tests, verdict, jdk, nullptr);
        if (!verdict->every_jdk)
            return;
    }
}

static int run_tests_of(GArray *tests)
{
    return _cmocka_run_group_tests("verdicts", (struct CMUnitTest *)(void *)tests->data, tests->len,
                                   nullptr, nullptr) != 0;
}

/** Runs every LANES-th test in a child, and keeps its output apart from the other lanes'. */
static pid_t start_lane(GArray *tests, guint lane, const char *log)
{
    fflush(nullptr);
    pid_t child = fork();
    if (child != 0)
        return child;
    if (!freopen(log, "a", stdout) || dup2(STDOUT_FILENO, STDERR_FILENO) < 0)
        abort();
    setvbuf(stdout, nullptr, _IOLBF, 0);
    GArray *share = ARRAY_OF(struct CMUnitTest);
    for (guint i = lane; i < tests->len; i += LANES)
        g_array_append_val(share, g_array_index(tests, struct CMUnitTest, i));
    _exit(run_tests_of(share));
}

static int run_in_lanes(GArray *tests)
{
    guint lanes = MIN(LANES, tests->len);
    pid_t children[LANES];
    const char *logs[LANES];
    for (guint lane = 0; lane < lanes; lane++) {
        g_autofree char *name = g_strdup_printf("lane-%u", lane);
        logs[lane] = scratch_path(name);
        children[lane] = start_lane(tests, lane, logs[lane]);
    }
    int failed = 0;
    for (guint lane = 0; lane < lanes; lane++) {
        int status = 0;
        failed |= children[lane] < 0 || waitpid(children[lane], &status, 0) < 0 || status != 0;
        g_autofree char *log = nullptr;
        if (g_file_get_contents(logs[lane], &log, nullptr, nullptr))
            fputs(log, stdout);
    }
    return failed;
}

int verdicts_run(const struct verdict *table, size_t count, int since, const char *filter)
{
    GArray *together = ARRAY_OF(struct CMUnitTest);
    GArray *alone = ARRAY_OF(struct CMUnitTest);
    for (const struct verdict *verdict = table; verdict < table + count; verdict++)
        if (!filter || fnmatch(filter, verdict->sample, 0) == 0)
            add_trials(verdict->alone ? alone : together, verdict,
                       verdict->since ? MAX(since, verdict->since) : since);
    if (together->len + alone->len == 0)
        return skip_all_because("no sample matches, or no JDK under test can run it");
    int failed = run_in_lanes(together);
    return (alone->len && run_tests_of(alone)) || failed;
}

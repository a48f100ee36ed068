/* Users' rule files: what they can add and change, and how a mistake is reported. */
#include <string.h>

#include "catalog/load.h"
#include "support/run.h"
#include "unit/scene.h"

#define DB_RULE                                                                                    \
    "frames:\n"                                                                                    \
    "  - {tag: stock-wait, match: shop.Stock.fetch}\n"                                             \
    "rules:\n"                                                                                     \
    "  - id: orders-waiting\n"                                                                     \
    "    scope: pool\n"                                                                            \
    "    name: \"order*\"\n"                                                                       \
    "    when:\n"                                                                                  \
    "      tagged.stock-wait.ratio: {min: 0.8}\n"                                                  \
    "    for: 20s\n"                                                                               \
    "    severity: critical\n"                                                                     \
    "    message: \"{name}: {tagged.stock-wait.count} workers wait\"\n"

static void build(struct scene *scene)
{
    struct executor *pool = scene_pool(scene, 3, 0);
    for (int i = 0; i < 3; i++)
        scene_worker(scene, pool, "orders", THREAD_RUNNABLE,
                     scene->sick && scene->sample >= 100 ? nullptr : IN_READ);
}

static void summarise(const struct verdict *verdict, void *context)
{
    FOR_EACH_VALUE (const struct episode, episode, verdict->episodes)
        g_string_append_printf(context, "%s %s%s: %s\n", episode->finding->rule->id,
                               severity_names[episode->finding->severity],
                               episode->ended ? " ended" : "", episode->finding->summary);
    g_string_append_printf(context, "until %g",
                           seconds_of(verdict->diagnosis->suspicion.user_rule_until_ns));
}

static char *findings_under(const char *yaml, unsigned samples, bool recovers)
{
    g_autoptr(GError) error = nullptr;
    char *paths[] = {(char *)scratch_file("rules.yaml", yaml, -1), nullptr};
    g_autoptr(Rulebook) book = rulebook_load(&(struct rulebook_request){.paths = paths}, &error);
    if (!book)
        fail_msg("%s", error->message);
    GString *summary = g_string_new(nullptr);
    scene_play((struct play){book, build, recovers, samples, false, summarise, summary});
    return g_string_free(summary, FALSE);
}

static void new_rule_waits_for_its_time(void **)
{
    g_autofree char *early = findings_under(DB_RULE, 80, false);
    g_autofree char *late = findings_under(DB_RULE, 81, false);
    g_autofree char *after = findings_under(DB_RULE, 200, true);
    assert_lacks(early, "orders-waiting");
    assert_contains(early, "until 20");
    assert_contains(late, "orders-waiting critical: orders: 3 workers wait");
    assert_contains(after, "orders-waiting critical ended");
}

static void saved_variants_load_alike(void **)
{
    g_autoptr(GString) windows = g_string_new("\xef\xbb\xbf" DB_RULE);
    g_string_replace(windows, "\n", " \r\n", 0);
    g_autofree char *clean = findings_under(DB_RULE, 81, false);
    g_autofree char *saved = findings_under(windows->str, 81, false);
    assert_string_equal(clean, saved);
}

static void built_in_rules_can_be_changed(void **)
{
    g_autofree char *plain = findings_under("", 5, false);
    g_autofree char *lower = findings_under(
        "rules: [{id: thread-explosion, when: {threads: {min: 3}, limit: {min: 3}}}]", 5, false);
    g_autofree char *louder =
        findings_under("rules: [{id: unbounded-queue, severity: warning}]", 5, false);
    g_autofree char *ignored = findings_under("ignore: ['unbounded-queue:ord*']", 5, false);
    g_autofree char *elsewhere = findings_under("ignore: ['unbounded-queue:mail*']", 5, false);
    assert_lacks(plain, "thread-explosion");
    assert_contains(lower, "thread-explosion warning");
    assert_contains(louder, "unbounded-queue warning");
    assert_lacks(ignored, "unbounded-queue");
    assert_contains(elsewhere, "unbounded-queue info");
}

static void mistakes_name_their_line_and_the_nearest_word(void **)
{
    const char *mistakes[][3] = {
        {"tagged.stock-wait.ratio", "queud", "rules.yaml:8*queued"},
        {"severity:", "sevrity:", "rules.yaml:10*severity"},
        {"critical", "fatal", "rules.yaml:10*fatal"},
        {"20s", "20", "rules.yaml:9*"},
        {"{name}", "{nmae}", "rules.yaml:11*\"name\""},
        {"scope: pool", "scope: pools", "rules.yaml:5*\"pool\""},
        {"{min: 0.8}", "{min: 0.8", "rules.yaml:*"},
        {"frames:", "frmes:", "rules.yaml:1*frames"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++) {
        g_autoptr(GString) yaml = g_string_new(DB_RULE);
        g_string_replace(yaml, mistakes[i][0], mistakes[i][1], 1);
        g_autoptr(Run) run =
            run_poolscope("rules --rules %s", scratch_file("rules.yaml", yaml->str, -1));
        g_autofree char *wanted = g_strconcat("*", mistakes[i][2], "*", nullptr);
        assert_status(run, 3);
        if (!g_pattern_match_simple(wanted, run->err))
            fail_msg("%s does not match: %s", wanted, run->err);
    }
}

static void reference_page_is_current(void **)
{
    g_autoptr(Run) run = run_poolscope("rules --format markdown");
    g_autofree char *page = nullptr;
    assert_true(g_file_get_contents(SOURCE_DIR "/docs/reference.md", &page, nullptr, nullptr));
    if (strcmp(page, run->out) != 0)
        fail_msg("run: build/poolscope rules --format markdown -o docs/reference.md");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(new_rule_waits_for_its_time),
        cmocka_unit_test(saved_variants_load_alike),
        cmocka_unit_test(built_in_rules_can_be_changed),
        cmocka_unit_test(mistakes_name_their_line_and_the_nearest_word),
        cmocka_unit_test(reference_page_is_current),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

/* Each built-in rule fires, stays silent on a healthy twin, and owns up where it cannot tell. */
#include "catalog/load.h"
#include "report/json.h"
#include "report/text.h"
#include "unit/rule_scenes.h"

enum {
    SAMPLES = 42,
};

static struct rulebook *book;

static char *printed(const struct verdict *verdict)
{
    char *text = nullptr;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    report_text(out, verdict, false);
    report_json(out, verdict, false);
    fclose(out);
    return text;
}

static void expect_finding(const struct verdict *verdict, void *context)
{
    const struct rule_scene *scene = context;
    const struct finding *finding = scene_finding(verdict, scene->rule);
    g_autofree char *text = printed(verdict);
    if (!finding || finding->severity != scene->severity)
        fail_msg("no %s of %s in:\n%s", severity_names[scene->severity], scene->rule, text);
    assert_contains(text, finding->summary);
    assert_lacks(finding->summary, "unknown");
    assert_non_null(finding->advice);
}

static void expect_silence(const struct verdict *verdict, void *context)
{
    const struct rule_scene *scene = context;
    g_autofree char *text = printed(verdict);
    if (scene_finding(verdict, scene->rule) || verdict->status != STATUS_OK)
        fail_msg("a false alarm on the twin of %s:\n%s", scene->rule, text);
}

static void expect_no_pass(const struct verdict *verdict, void *context)
{
    const struct rule_scene *scene = context;
    const struct finding *finding = scene_finding(verdict, scene->rule);
    bool listed = false;
    FOR_EACH_VALUE (const struct not_checked, entry, verdict->diagnosis->not_checked)
        listed |= g_str_equal(entry->rule->id, scene->rule);
    g_autofree char *text = printed(verdict);
    if (!finding && !listed)
        fail_msg("%s passes on stacks alone:\n%s", scene->rule, text);
    if (finding && finding->rule->hangs)
        assert_int_equal(finding->confidence, CONFIDENCE_LIKELY);
}

static void rule_has_its_three_cases(void **state)
{
    struct rule_scene *scene = *state;
    scene_play((struct play){book, scene->build, true, SAMPLES, false, expect_finding, scene});
    scene_play((struct play){book, scene->build, false, SAMPLES, false, expect_silence, scene});
    scene_play((struct play){book, scene->build, true, 1, true, expect_no_pass, scene});
}

static void every_rule_has_a_scene_and_an_explanation(void **)
{
    FOR_EACH (const struct rule, rule, book->rules) {
        const struct rule_scene *scene = rule_scenes;
        while (scene->rule && !g_str_equal(scene->rule, rule->id))
            scene++;
        if (!scene->rule || !rule->title || !rule->about || !rule->needs)
            fail_msg("%s lacks a scene, a title, an about or a needs", rule->id);
    }
}

int main(void)
{
    g_autoptr(GArray) tests = ARRAY_OF(struct CMUnitTest);
    struct CMUnitTest all = cmocka_unit_test(every_rule_has_a_scene_and_an_explanation);
    g_array_append_val(tests, all);
    for (const struct rule_scene *scene = rule_scenes; scene->rule; scene++) {
        struct CMUnitTest test = {.name = scene->rule,
                                  .test_func = rule_has_its_three_cases,
                                  .initial_state = (void *)scene};
        g_array_append_val(tests, test);
    }
    book = rulebook_load(&(struct rulebook_request){}, nullptr);
    int failed = _cmocka_run_group_tests("rules", (struct CMUnitTest *)(void *)tests->data,
                                         tests->len, nullptr, nullptr);
    rulebook_free(book);
    return failed;
}

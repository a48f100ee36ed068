/* The HTML report, as headless Chromium lays it out. inspect.html does the looking. */
#include <string.h>
#include <unistd.h>

#include "screens/scene.h"
#include "support/run.h"

#define MARKUP "</title></text></svg>\"'><img src=x onerror=alert(1)><script>alert(1)</script>&amp;"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

static json_t *inspect(const char *source, int status)
{
    require_command("chromium");
    g_autoptr(Run) check = run_poolscope("check --format html '%s'", source);
    assert_status(check, status);
    assert_lacks(check->out, "http:");
    assert_lacks(check->out, "url(");
    scratch_file("report.html", check->out, -1);
    g_autofree char *inspector = nullptr;
    assert_true(g_file_get_contents(SOURCE_DIR "/tests/screens/inspect.html", &inspector, nullptr,
                                    nullptr));
    g_autoptr(Run) browser = run_command(
        "chromium --headless %s --disable-gpu --disable-quic --no-first-run --disable-sync "
        "--disable-background-networking --disable-component-update --allow-file-access-from-files "
        "'--host-resolver-rules=MAP * ~NOTFOUND' '--user-data-dir=%s' --dump-dom 'file://%s'",
        geteuid() == 0 ? "--no-sandbox" : "", scratch_path("profile"),
        scratch_file("inspect.html", inspector, -1));
    assert_status(browser, 0);
    assert_contains(browser->out, "<title>e");
    char *encoded = strstr(browser->out, "<title>") + strlen("<title>");
    encoded[strcspn(encoded, "<")] = '\0';
    gsize length = 0;
    const guchar *text = g_base64_decode_inplace(encoded, &length);
    json_t *found = json_loadb((const char *)text, length, 0, nullptr);
    assert_int_equal(json_integer_at(found, "loaded"), 0);
    assert_int_equal(json_integer_at(found, "dead_links"), 0);
    assert_int_equal(json_integer_at(found, "overflow"), 0);
    assert_int_equal(json_integer_at(found, "spilled"), 0);
    return found;
}

static void the_page_has_every_part(void **)
{
    g_autoptr(json_t) found = inspect(scene_record(INCIDENT("incident.rec")), 2);
    assert_contains(json_text_at(found, "title"), "CRITICAL: pool order-worker is starved");
    assert_contains(json_text_at(found, "headings"), "|Findings|Pools|Pools over time|Stacks");
    assert_contains(json_text_at(found, "findings"), "14:00:05 to 14:00:11");
    assert_contains(json_text_at(found, "pools"), "order-worker critical|");
    assert_contains(json_text_at(found, "graph"), "the queue of order-worker");
    assert_int_equal(json_integer_at(found, "arrows"), 2);
    assert_int_equal(json_integer_at(found, "charts"), 9);
    assert_int_equal(json_integer_at(found, "flames"), 3);
    assert_contains(json_text_at(found, "own_frames"),
                    "OrderService.summary (OrderService.java:25) 100%");
    assert_contains(json_text_at(found, "own_frames"), "Mailer.send (Mailer.java:16) 33%");
}

static void markup_from_the_target_stays_text(void **)
{
    struct scene scene = {"marked.rec", 30, 6, 12, .marking = MARKUP};
    g_autoptr(json_t) found = inspect(scene_record(scene), 2);
    static const char *const parts[] = {"title", "headings", "findings", "pools", "graph"};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        assert_contains(json_text_at(found, parts[i]), MARKUP);
    assert_lacks(json_text_at(found, "elements"), "script");
    assert_lacks(json_text_at(found, "elements"), "img");
    assert_lacks(json_text_at(found, "attributes"), "onerror");
    // The incident is over, so its stacks are drawn beside it.
    assert_contains(json_text_at(found, "findings"), "Ended");
    assert_int_equal(json_integer_at(found, "flames"), 4);
}

static void like_pools_share_a_row(void **)
{
    g_autoptr(GString) dump = g_string_new(nullptr);
    for (int id = 0; id < 60; id++)
        g_string_append_printf(dump,
                               "\"pool-%d-thread-%d\" Id=%d RUNNABLE\nat a.B.run(B.java:1)\n\n",
                               id / 2 + 1, id % 2 + 1, id + 1);
    g_autoptr(json_t) found = inspect(scratch_file("many.txt", dump->str, -1), 0);
    assert_contains(json_text_at(found, "pools"), "pool-N-thread (30 like pools)");
    assert_int_equal(json_integer_at(found, "flames"), 1);
}

static void an_error_is_a_page_too(void **)
{
    g_autoptr(Run) run = run_poolscope("check --format html './<b>\xff.txt'");
    assert_status(run, 3);
    assert_contains(run->out, "<h1>UNKNOWN: ");
    assert_contains(run->out, "&lt;b&gt;");
    assert_true(g_utf8_validate(run->out, -1, nullptr));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_page_has_every_part),
        cmocka_unit_test(markup_from_the_target_stays_text),
        cmocka_unit_test(like_pools_share_a_row),
        cmocka_unit_test(an_error_is_a_page_too),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

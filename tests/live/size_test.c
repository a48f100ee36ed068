/* `size` against a pool that counts its own figures. */
#include "support/java.h"

static double number_at(json_t *root, const char *path)
{
    assert_true(json_is_number(json_at(root, path)));
    return json_number_value(json_at(root, path));
}

/* Sizes @sample, and holds the measured figures against those that it counted meanwhile. */
static struct run *size_and_compare(struct program *sample)
{
    static const char *const keys[] = {"arrival_per_s", "completed_per_s", "task_ms", "compute_ms"};
    program_send_line(sample, "reset");
    program_await_line(sample, "done");
    struct run *run =
        run_poolscope("size --format json --window 6s --pool metered* %d", sample->pid);
    program_send_line(sample, "report");
    json_t *counted = json_loads(program_await_line(sample, "counted "), 0, nullptr);
    assert_status(run, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        assert_near(number_at(json_at(run->json, "pools.0"), keys[i]), number_at(counted, keys[i]),
                    0.1);
    json_decref(counted);
    return run;
}

static void the_advice_clears_a_saturated_pool(void **)
{
    g_autoptr(Program) sample = java_start(jdk_at_least(8), "MeteredPool 4 60 3 100");
    g_autoptr(Run) before = size_and_compare(sample);
    assert_string_equal(json_text_at(before->json, "pools.0.bottleneck"), "threads");
    assert_string_equal(json_text_at(before->json, "pools.0.queue_wait_method"), "observed");
    g_autoptr(Run) sick = run_poolscope("check --format json %d", sample->pid);
    assert_non_null(json_find(json_at(sick->json, "findings"), "rule", "pool-saturated"));

    g_autofree char *resize = g_strdup_printf(
        "resize %d", (int)json_integer_at(before->json, "pools.0.recommended_threads"));
    program_send_line(sample, resize);
    program_await_line(sample, "done");
    g_autoptr(Run) after = size_and_compare(sample);
    assert_string_equal(json_text_at(after->json, "pools.0.bottleneck"), "none");
    g_autoptr(Run) healthy = run_poolscope("check %d", sample->pid);
    assert_status(healthy, 0);
}

static void a_recording_shows_a_queue_for_permits(void **)
{
    const char *recording = scratch_path("permits.rec");
    g_autoptr(Program) sample = java_start(jdk_at_least(8), "MeteredPool 16 80 1 100 4");
    g_autoptr(Run) record =
        run_poolscope("record --duration 2s --interval 50ms -o %s %d", recording, sample->pid);
    assert_status(record, 0);
    g_autoptr(Run) run = run_poolscope("size --format json --pool metered* %s", recording);
    assert_status(run, 0);
    assert_string_equal(json_text_at(run->json, "pools.0.bottleneck"), "connections");
    assert_in_range(json_integer_at(run->json, "pools.0.recommended_threads"), 3, 6);
}

static void a_starved_pool_is_not_sized(void **)
{
    g_autoptr(Program) sample = java_start(jdk_at_least(8), "StarvedPool sick");
    g_autoptr(Run) run =
        run_poolscope("size --format json --window 300ms --pool order* %d", sample->pid);
    assert_status(run, 3);
    assert_contains(json_text_at(run->json, "pools.0.cannot_size"), "pool-starved");
    assert_true(json_is_null(json_at(run->json, "pools.0.recommended_threads")));
}

static void a_pool_behind_another_is_neither_blamed_first_nor_sized(void **)
{
    g_autoptr(Program) sample = java_start(jdk_at_least(8), "PoolBehindPool sick");
    g_autoptr(Run) check = run_poolscope("check %d", sample->pid);
    assert_contains(check->out, "WARNING: pool price-worker is saturated");
    assert_contains(check->out, "served by 2 of price-worker");
    g_autoptr(Run) run =
        run_poolscope("size --format json --window 1s --pool api* %d", sample->pid);
    assert_contains(json_text_at(run->json, "pools.0.cannot_size"), "queue of price-worker");
}

static void given_figures_show_their_working(void **)
{
    g_autoptr(Run) run =
        run_poolscope("size --cores 8 --utilisation 80%% --compute 10ms --wait 90ms "
                      "--rate 400/s --connections 30 --budget 250ms");
    assert_status(run, 0);
    assert_contains(run->out, "about 32 threads and a queue of 100\n");
    assert_contains(run->out, "8 cores x 0.8 x (1 + 90 ms / 10 ms) = 64 threads\n");
    assert_contains(run->out, "400/s x 90 ms = 36 needed, of 30\n");
}

static void bad_figures_are_named(void **)
{
    static const char *const bad[] = {
        "--cores=0",       "--cores=-2",   "--cores=nan", "--utilisation=80", "--compute=10",
        "--compute=0ms",   "--wait=-5ms",  "--wait=90",   "--wait=",          "--rate=0",
        "--rate=1e400",    "--rate=fast",  "--budget=0",  "--budget=250",     "--connections=2.5",
        "--connections=0", "--replicas=3",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++) {
        g_autoptr(Run) run = run_poolscope("size --compute 10ms %s", bad[i]);
        g_auto(GStrv) parts = g_strsplit(bad[i], "=", 2);
        assert_status(run, 3);
        assert_contains(run->err, parts[0]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        live_test(the_advice_clears_a_saturated_pool),
        live_test(a_recording_shows_a_queue_for_permits),
        live_test(a_starved_pool_is_not_sized),
        live_test(a_pool_behind_another_is_neither_blamed_first_nor_sized),
        live_test(given_figures_show_their_working),
        live_test(bad_figures_are_named),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

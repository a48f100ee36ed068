/* The views and their keys, on recordings whose screens are saved. */
#include <string.h>
#include <sys/stat.h>

#include "screens/scene.h"
#include "screens/tmux.h"

static void open_scene(struct scene scene, int width, int height)
{
    scene_record(scene);
    tmux_open(width, height);
    tmux_run("poolscope top %s; echo status $?", scene.file);
    g_autofree char *end = g_strdup_printf("recording %u/%u", scene.samples, scene.samples);
    await_text(end);
    await_no_text("READING");
}

static void open_incident(unsigned spare_pools)
{
    struct scene scene = INCIDENT("incident.rec");
    scene.spare_pools = spare_pools;
    open_scene(scene, 80, 24);
}

static void each_view_is_as_saved(void **)
{
    static const char *const views[] = {"findings", "waits",    "threads",
                                        "locals",   "timeline", "cpu"};
    open_incident(0);
    await_screen("pools");
    for (size_t i = 0; i < G_N_ELEMENTS(views); i++) {
        tmux_keys("Tab");
        await_screen(views[i]);
    }
    tmux_keys("1 ?");
    await_screen("help");
    tmux_keys("Escape");
    await_screen("pools");
    tmux_resize(170, 16);
    await_screen("pools-wide");
    tmux_resize(44, 7);
    await_screen("pools-small");
}

static void enter_goes_down_and_escape_comes_back(void **)
{
    open_incident(0);
    tmux_keys("Enter");
    await_screen("pool");
    tmux_keys("J J J");
    await_screen("pool-stacks");
    tmux_keys("z");
    assert_lacks(await_text("FutureTask.awaitDone"), "library frames");
    tmux_keys("z Enter");
    await_text("order-worker > Stack");
    tmux_keys("G Enter");
    await_screen("thread");
    tmux_keys("Escape");
    await_text("… > order-worker > Stack");
    tmux_keys("Left");
    await_screen("pool-stacks");
    tmux_keys("BSpace");
    await_screen("pools");
    tmux_keys("g Enter");
    await_screen("finding");
    tmux_keys("5 Enter");
    await_screen("local");
}

static void wait_chain_can_be_followed(void **)
{
    open_incident(0);
    tmux_keys("3 Enter");
    assert_contains(await_text("Waits > 4 of order-worker"), "order-worker-4");
    tmux_keys("h j j Enter");
    await_text("Waits > order-worker");
    tmux_keys("h G Enter");
    await_screen("waits");
}

static void search_and_filter_take_names_and_frames(void **)
{
    open_incident(30);
    tmux_keys("/ TENANT-2 Enter");
    await_text(">   tenant-2-worker");
    tmux_keys("n n N");
    await_text(">   tenant-20-worker");
    tmux_keys("/ Invoice.draw Enter");
    await_text(">   invoice");
    tmux_keys("/ nowhere Enter");
    await_text("No match for nowhere");
    tmux_keys("4 f mailer.sendx BSpace Enter");
    await_screen("threads-filtered");
    tmux_keys("f C-u nowhere");
    await_text("No thread matches the filter.");
    tmux_keys("Escape");
    await_text("order-worker-1");
    await_no_text("filter:");
}

static void tables_sort_and_page(void **)
{
    open_incident(30);
    tmux_keys("s");
    assert_contains(await_text("POOL▴"), ">   email-sender");
    tmux_keys("S");
    assert_contains(await_text("POOL▾"), ">   tenant-30-worker");
    tmux_keys("s");
    assert_contains(await_text("BUSY/MAX▾"), ">!! order-worker");
    tmux_keys("S");
    assert_contains(await_text("BUSY/MAX▴"), ">   tenant-1-worker");
    tmux_keys("4 NPage NPage");
    assert_contains(await_text("row 38 of 313"), "THREAD ");
    tmux_keys("PPage C-d Down k End");
    await_text("row 313 of 313");
    tmux_keys("Home");
    await_text("row 2 of 313");
}

static void mouse_selects_opens_sorts_and_scrolls(void **)
{
    open_incident(30);
    tmux_mouse(0, 33, 1);
    await_text("[4 Threads]");
    tmux_mouse(65, 10, 10);
    await_text("row 5 of 313");
    tmux_mouse(64, 10, 10);
    await_text("row 2 of 313");
    tmux_mouse(0, 6, 2);
    await_text("THREAD▴");
    tmux_mouse(0, 10, 5);
    await_text(">   email-sender-3");
    tmux_mouse(0, 10, 5);
    await_text("Threads > email-sender-3");
    tmux_mouse(0, 1, 23);
    await_text(">   email-sender-3");
}

static void history_steps_and_the_selection_stays(void **)
{
    open_incident(0);
    tmux_keys("[");
    assert_contains(await_text("11/12 14:00:10"), "[EARLIER] CRITICAL");
    // order-worker now drops from first to last.
    tmux_keys("{");
    await_screen("pools-before");
    assert_contains(tmux_screen(), ">   order-worker");
    tmux_keys("}");
    assert_contains(await_text("6/12"), ">!! order-worker");
    tmux_keys("] p");
    assert_lacks(await_text("12/12"), "EARLIER");
}

static void ended_incident_of_a_long_recording_is_found(void **)
{
    // These samples are several times too many to keep whole.
    open_scene((struct scene){"long.rec", 400, 201, 220, .spare_pools = 60}, 80, 24);
    assert_contains(await_text("ended 14:03:39"), "CRITICAL");
    tmux_keys("{");
    assert_contains(await_text("220/400"), "!! order-worker");
    tmux_keys("{");
    await_text("200/400");
    tmux_keys("{");
    await_text(" 1/400");
    tmux_keys("]");
    assert_lacks(await_no_text(" 1/400"), " 2/400");
}

static void history_is_saved_but_never_over_a_file(void **)
{
    const char *taken = scratch_file("taken", "mine", -1);
    open_incident(0);
    tmux_keys("w");
    await_text("Save as: poolscope-4121-20260101T140011Z.rec");
    tmux_keys("C-u taken Enter");
    assert_contains(await_text("exists"), "Save as: taken");
    tmux_keys(".rec Enter");
    await_text("Saved 12 samples");

    g_autofree char *content = nullptr;
    struct stat status;
    assert_true(g_file_get_contents(taken, &content, nullptr, nullptr));
    assert_string_equal(content, "mine");
    assert_int_equal(stat(scratch_path("taken.rec"), &status), 0);
    assert_int_equal(status.st_mode & 0777, 0600);
    g_autoptr(Run) original = run_poolscope("check '%s'", scratch_path("incident.rec"));
    g_autoptr(Run) saved = run_poolscope("check '%s'", scratch_path("taken.rec"));
    assert_status(saved, 2);
    assert_string_equal(saved->out, original->out);
}

static void random_keys_at_random_sizes_do_no_harm(void **)
{
    static const char *const keys[] = {"Up",
                                       "Down",
                                       "Down",
                                       "Down",
                                       "Enter",
                                       "Enter",
                                       "Enter",
                                       "Left",
                                       "NPage",
                                       "PPage",
                                       "g",
                                       "G",
                                       "J",
                                       "K",
                                       "<",
                                       ">",
                                       "Tab",
                                       "BTab",
                                       "1",
                                       "2",
                                       "3",
                                       "4",
                                       "5",
                                       "6",
                                       "7",
                                       "z",
                                       "-",
                                       "+",
                                       "r",
                                       "n",
                                       "N",
                                       "s",
                                       "S",
                                       "p",
                                       "[",
                                       "]",
                                       "{",
                                       "}",
                                       "?",
                                       "/ e Enter",
                                       "/ 界 Enter",
                                       "f C-u r Enter",
                                       "f C-u zz Enter",
                                       "f C-u Enter"};
    g_autoptr(GRand) random = g_rand_new_with_seed(6);
    open_incident(3);
    for (int round = 0; round < 40; round++) {
        g_autoptr(GString) typed = g_string_new(nullptr);
        for (int i = 0; i < 60; i++)
            g_string_append_printf(typed, "%s ",
                                   keys[g_rand_int_range(random, 0, G_N_ELEMENTS(keys))]);
        tmux_resize(g_rand_int_range(random, 1, round % 2 ? 12 : 400),
                    g_rand_int_range(random, 1, round % 3 ? 12 : 150));
        tmux_keys(typed->str);
    }
    tmux_resize(80, 24);
    tmux_keys("1 f C-u Enter");
    await_text("[1 Pools] 2 Findings");
    tmux_keys("q");
    await_text("status 0");
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        live_test(each_view_is_as_saved),
        live_test(enter_goes_down_and_escape_comes_back),
        live_test(wait_chain_can_be_followed),
        live_test(search_and_filter_take_names_and_frames),
        live_test(tables_sort_and_page),
        live_test(mouse_selects_opens_sorts_and_scrolls),
        live_test(history_steps_and_the_selection_stays),
        live_test(ended_incident_of_a_long_recording_is_found),
        live_test(history_is_saved_but_never_over_a_file),
        live_test(random_keys_at_random_sizes_do_no_harm),
    };
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

/* How Python's frames are named, and the decoders of its code objects' tables. */
#include "model/names.h"
#include "model/pattern.h"
#include "model/snapshot.h"
#include "runtime/cpython/tables.h"
#include "runtime/cpython/turnover.h"
#include "support/test.h"

static void every_source_names_a_frame_alike(void **)
{
    static const char *const cases[][2] = {
        {"/usr/lib/python3.11/concurrent/futures/thread.py", "concurrent.futures.thread.run"},
        {"/opt/lib64/python3.13t/concurrent/futures/thread.py", "concurrent.futures.thread.run"},
        {"concurrent/futures/thread.py", "concurrent.futures.thread.run"},
        {"C:\\Python312\\Lib\\threading.py", "threading.run"},
        {"/app/python311.zip/threading.py", "threading.run"},
        {"/v/lib/python3.9/site-packages/uvloop/__init__.py", "uvloop.run"},
        {"/usr/lib/python3/dist-packages/anyio/to_thread.py", "anyio.to_thread.run"},
        {"<frozen importlib._bootstrap>", "importlib._bootstrap.run"},
        {"/srv/python3.x-shop/queue.py", "srv.python3.x-shop.queue.run"},
        {"<string>", "run"},
        {"Thread.java", "run"},
    };
    g_autoptr(Names) names = names_new();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const struct frame *frame =
            names_frame(names, names_string(names, "run"), names_string(names, cases[i][0]), 1);
        assert_string_equal(frame->function, "run");
        assert_string_equal(frame->qualified, cases[i][1]);
    }
}

static void an_applications_module_is_not_the_standard_one(void **)
{
    assert_true(pattern_matches("^queue.get", "queue.get"));
    assert_false(pattern_matches("^queue.get", "shop.queue.get"));
    assert_true(pattern_matches("queue.get", "shop.queue.get"));
}

static void an_instruction_without_a_line_has_none(void **)
{
    g_autoptr(GBytes) ranges = g_bytes_new_static("\x04\x01\x02\x80\x02\x02", 6);
    assert_int_equal(table_line(ranges, 10, 7, 2), 8);
    assert_int_equal(table_line(ranges, 10, 7, 4), LINE_UNKNOWN);
    assert_int_equal(table_line(ranges, 10, 7, 6), 10);
    assert_int_equal(table_line(ranges, 10, 7, 8), LINE_UNKNOWN);
    g_autoptr(GBytes) locations = g_bytes_new_static("\xe8\x04\xf8\xe8\x03", 5);
    assert_int_equal(table_line(locations, 11, 7, 0), 9);
    assert_int_equal(table_line(locations, 11, 7, 2), LINE_UNKNOWN);
    assert_int_equal(table_line(locations, 11, 7, 4), 8);
}

static void any_bytes_give_a_line_or_none(void **)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(9);
    for (int round = 0; round < 20000; round++) {
        size_t length = (size_t)g_rand_int_range(random, 0, 40);
        uint8_t *bytes = g_malloc(length);
        for (size_t i = 0; i < length; i++)
            bytes[i] = (uint8_t)g_rand_int(random) | (round % 2 ? 0x40 : 0);
        g_autoptr(GBytes) table = g_bytes_new_take(bytes, length);
        int offset = g_rand_int_range(random, -2, 300);
        assert_true(table_line(table, 9 + round % 3, (int)g_rand_int(random), offset) >= 0);
        assert_true(table_handler_depth(table, offset) <= G_MAXINT);
    }
}

static GArray *marks_between(uint64_t first, uint64_t end)
{
    GArray *marks = ARRAY_OF(uint64_t);
    for (uint64_t mark = first; mark < end; mark++)
        g_array_append_val(marks, mark);
    return marks;
}

static void a_misread_tail_does_not_restart_a_queues_count(void **)
{
    g_autoptr(GArray) before = marks_between(1, 21);
    g_autoptr(GArray) now = marks_between(4, 30);
    g_autoptr(GArray) all_new = marks_between(50, 70);
    assert_int_equal(turnover_gone(before, now), 3);
    g_array_index(before, uint64_t, before->len - 1) = 99;
    assert_int_equal(turnover_gone(before, now), 3);
    assert_int_equal(turnover_gone(before, all_new), UNKNOWN);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_misread_tail_does_not_restart_a_queues_count),
        cmocka_unit_test(every_source_names_a_frame_alike),
        cmocka_unit_test(an_applications_module_is_not_the_standard_one),
        cmocka_unit_test(an_instruction_without_a_line_has_none),
        cmocka_unit_test(any_bytes_give_a_line_or_none),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

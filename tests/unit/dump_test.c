/* Small dumps of each kind, clean and as people save them. tests/live has the real tools' dumps. */
#include "formats/dump/timeline.h"
#include "formats/file_kind.h"
#include "support/test.h"

#define LEFT "left BLOCKED>right shop.Ledger.post:31 "
#define PARK "right WAITING>left "

static const struct sample {
    const char *file;
    const char *process;
    unsigned threads;
    const char *parts[2];
} samples[] = {
    {"hotspot.txt", "hotspot 17.0.9 0", 6, {LEFT "shop.Shop$$Lambda$1/0x", PARK "jdk.internal"}},
    {"hotspot-section.txt", "hotspot 1.5.0_22 0", 3, {LEFT, PARK "sun.misc.Unsafe.park:-1"}},
    {"mxbean.txt", "hotspot - 0", 2, {LEFT "java.lang.Thread.run:840\n", PARK}},
    {"visualvm.txt", "hotspot 1.8.0_402 0", 2, {LEFT, PARK}},
    {"intellij.txt", "hotspot - 0", 2, {LEFT, PARK}},
    {"home-made.txt", "hotspot - 0", 2, {"left BLOCKED shop.Ledger.post:31", "right WAITING sun."}},
    {"hadoop.txt", "hotspot - 0", 2, {LEFT, "right BLOCKED>left shop.Ledger.audit:44"}},
    {"agent.txt",
     "hotspot 1.8.0_402 4121",
     2,
     {"UNKNOWN shop.Ledger.post:31", "RUNNABLE java.io."}},
    {"actuator.json", "hotspot - 0", 2, {"left BLOCKED>right", "right BLOCKED>left"}},
    {"jcmd.json", "hotspot 25 4121", 2, {LEFT, "virtual right BLOCKED>left"}},
    {"jcmd.txt",
     "hotspot 21.0.2 4121",
     2,
     {"left UNKNOWN shop.Ledger.post:31", "virtual  WAITING"}},
    {"javacore.txt", "openj9 17.0.9 4121", 2, {LEFT, PARK}},
    {"gdb.txt", "native - 4121", 2, {"shop::Ledger<int>::post:31 start_thread:442\n", "main:12\n"}},
    {"eu-stack.txt",
     "native - 4121",
     2,
     {"shop::Ledger<int>::post:0 start_thread:0\n", "main:0\n"}},
    {"py-spy.txt",
     "cpython 3.11.2 4121",
     2,
     {"left RUNNABLE post:31 _bootstrap:995\n", "MainThread"}},
    {"faulthandler.txt",
     "cpython - 0",
     2,
     {"left UNKNOWN post:31 _bootstrap:995\n", "<module>:12"}},
};

static char *sample_text(const char *file)
{
    g_autofree char *path = g_build_filename(SOURCE_DIR, "tests/unit/dumps", file, nullptr);
    char *text = nullptr;
    assert_true(g_file_get_contents(path, &text, nullptr, nullptr));
    return text;
}

static void describe(GString *out, const struct snapshot *snapshot)
{
    g_string_append_printf(out, "%s %s %d, %u threads, %s\n", snapshot->runtime,
                           snapshot->version ?: "-", snapshot->pid, snapshot->threads->len,
                           snapshot->incomplete ?: "whole");
    FOR_EACH (const struct thread, thread, snapshot->threads) {
        g_string_append_printf(out, "%s%s %s", thread->is_virtual ? "virtual " : "", thread->name,
                               thread_state_name(thread->state));
        if (thread->wait)
            FOR_EACH_VALUE (struct wait_edge, edge, thread->wait->edges)
                g_string_append_printf(out, ">%s", edge->thread->name);
        for (unsigned i = 0; i < thread->stack->depth; i++)
            g_string_append_printf(out, " %s:%d", thread->stack->frames[i]->function,
                                   thread->stack->frames[i]->line);
        g_string_append_c(out, '\n');
    }
}

/** What the dumps of the nullptr-terminated @paths hold, or why they cannot be read. */
static char *read_files(const char *const *paths)
{
    g_autoptr(Names) names = names_new();
    g_autoptr(Timeline) timeline = timeline_new(names);
    g_autoptr(GError) error = nullptr;
    for (; *paths; paths++) {
        g_autoptr(Input) input = input_open(*paths, &error);
        enum file_kind kind = FILE_TEXT;
        if (!input || !file_kind_of(input, &kind, &error) ||
            !timeline_read(timeline, input, nullptr, &error))
            return g_strconcat("error: ", error->message, nullptr);
    }
    GString *out = g_string_new(nullptr);
    struct snapshot *snapshot = nullptr;
    while (timeline_next(timeline, &snapshot, nullptr) && snapshot) {
        describe(out, snapshot);
        snapshot_free(snapshot);
    }
    return g_string_free(out, FALSE);
}

static char *read_bytes(const char *bytes, gssize length)
{
    return read_files((const char *const[]){scratch_file("dump", bytes, length), nullptr});
}

static char *read_pair(const char *first, const char *second)
{
    return read_files((const char *const[]){scratch_file("first", first, -1),
                                            scratch_file("second", second, -1), nullptr});
}

static char *replaced(const char *text, const char *found, const char *with)
{
    GString *out = g_string_new(text);
    g_string_replace(out, found, with, 0);
    return g_string_free(out, FALSE);
}

#define FOR_EACH_SAMPLE(sample)                                                                    \
    for (const struct sample *(sample) = samples; (sample) < samples + G_N_ELEMENTS(samples);      \
         (sample)++)

static void each_kind_is_read(void **)
{
    FOR_EACH_SAMPLE (sample) {
        g_autofree char *text = sample_text(sample->file);
        g_autofree char *seen = read_bytes(text, -1);
        g_autofree char *head =
            g_strdup_printf("%s, %u threads, whole\n", sample->process, sample->threads);
        assert_contains(seen, head);
        assert_contains(seen, sample->parts[0]);
        assert_contains(seen, sample->parts[1]);
        assert_lacks(seen, "hunter2");
    }
}

static void an_owner_shows_a_wait_without_its_state(void **)
{
    g_autofree char *text = sample_text("actuator.json");
    g_autofree char *stateless = replaced(text, "\"BLOCKED\"", "null");
    g_autofree char *seen = read_bytes(stateless, -1);
    assert_contains(seen, "left UNKNOWN>right");
    assert_contains(seen, "right UNKNOWN>left");
}

static void assert_same(const char *clean, const char *bytes, gssize length, const char *how)
{
    g_autofree char *wanted = read_bytes(clean, -1);
    g_autofree char *seen = read_bytes(bytes, length);
    if (strcmp(wanted, seen) != 0)
        fail_msg("with %s:\n%s\nand not:\n%s", how, seen, wanted);
}

static void blanks_and_line_ends_do_not_matter(void **)
{
    static const char *const changes[][2] = {
        {"\n", "\r\n"},   {"\n", "\r"},    {"\n", "  \n"}, {"\n", "\r\r\n"},
        {"\n", "\n\n"},   {"\t", "    "},  {"\t", "#011"}, {"\t", "\u00a0 \u00a0 "},
        {"\n", "\n    "}, {" ", "\u00a0"}, {"\n\n", "\n"}, {"\n", "\x1b[0m\n"},
    };
    FOR_EACH_SAMPLE (sample) {
        g_autofree char *text = sample_text(sample->file);
        for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
            g_autofree char *changed = replaced(text, changes[i][0], changes[i][1]);
            g_autofree char *how = g_strescape(changes[i][1], nullptr);
            assert_same(text, changed, -1, how);
        }
    }
}

static void a_log_around_each_line_does_not_matter(void **)
{
    static const char *const wrappers[][2] = {
        {"2024-05-01T12:00:00.#Z ", ""},
        {"2024-05-01T12:00:00.#+02:00 stdout F ", ""},
        {"May 01 12:00:00 shop-1 java[4121]: ", ""},
        {"INFO   | jvm 1    | 2024/05/01 12:00:00 | ", ""},
        {"shop-1  | ", ""},
        {"[pod/shop-7d9f-x2/shop] ", ""},
        {"> ", ""},
        {"{\"log\":\"", "\\n\",\"stream\":\"stdout\",\"time\":\"2024-05-01T12:00:00Z\"}"},
        {"{\"_PID\":\"4121\",\"MESSAGE\":\"", "\"}"},
    };
    FOR_EACH_SAMPLE (sample) {
        g_autofree char *text = sample_text(sample->file);
        g_autofree char *log =
            g_strconcat("Started \"shop\" in 3 s\n", text, "GET /health 200", nullptr);
        g_auto(GStrv) lines = g_strsplit(log, "\n", 0);
        for (size_t i = 0; i < G_N_ELEMENTS(wrappers); i++) {
            g_autoptr(GString) wrapped = g_string_new(nullptr);
            for (int n = 0; lines[n]; n++) {
                g_autofree char *fraction = g_strdup_printf("%d", n * 37 + 1);
                g_autofree char *before = replaced(wrappers[i][0], "#", fraction);
                g_autofree char *line = *before == '{' ? g_strescape(lines[n], nullptr) : nullptr;
                g_string_append_printf(wrapped, "%s%s%s\n", before, line ?: lines[n],
                                       wrappers[i][1]);
            }
            assert_same(text, wrapped->str, -1, wrappers[i][0]);
        }
    }
}

static void a_byte_order_mark_decides_the_encoding(void **)
{
    FOR_EACH_SAMPLE (sample) {
        g_autofree char *plain = sample_text(sample->file);
        g_autofree char *text = replaced(plain, "left", "l\u00e9ft\U0001f9f5");
        g_autofree char *marked = g_strconcat("\ufeff", text, nullptr);
        assert_same(text, marked, -1, "a UTF-8 mark");
        glong units = 0;
        g_autofree gunichar2 *wide = g_utf8_to_utf16(marked, -1, nullptr, &units, nullptr);
        assert_same(text, (char *)wide, units * 2, "UTF-16LE");
        g_autofree char *unmarked = read_bytes((char *)(wide + 1), units * 2 - 2);
        assert_contains(unmarked, "without a byte order mark");
        for (glong i = 0; i < units; i++)
            wide[i] = GUINT16_SWAP_LE_BE(wide[i]);
        assert_same(text, (char *)wide, units * 2, "UTF-16BE");
    }
}

static void a_cut_among_the_threads_is_noticed(void **)
{
    static const char *const cuts[][2] = {
        {"hotspot.txt", "\"VM Thread"}, {"javacore.txt", "1XMTHDSUMMARY"},
        {"jcmd.json", "\"threadCount"}, {"actuator.json", "]}\n"},
        {"gdb.txt", "Thread 1 "},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cuts); i++) {
        g_autofree char *text = sample_text(cuts[i][0]);
        for (gssize length = strstr(text, cuts[i][1]) - text; length > 0; length--) {
            g_autofree char *seen = read_bytes(text, length);
            if (strstr(seen, "whole"))
                fail_msg("%s passes for whole after %zd bytes", cuts[i][0], length);
        }
    }
}

static void dumps_are_ordered_by_their_times(void **)
{
    static const char *const files[][3] = {
        {"hotspot.txt", "elapsed=60.05s", "elapsed=70,05s"},
        {"visualvm.txt", "12:00:00", "12:00:10"},
        {"jcmd.json", "12:00:00.123456Z", "11:00:00-02:00"},
        {"javacore.txt", "12:00:00:123", "12:00:00:124"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *early = sample_text(files[i][0]);
        g_autofree char *moved = replaced(early, "Ledger.java:31", "Ledger.java:32");
        g_autofree char *late = replaced(moved, files[i][1], files[i][2]);
        g_autofree char *both = g_strconcat(late, early, nullptr);
        g_autofree char *seen = read_pair(late, early);
        assert_contains(seen, "post:31");
        assert_contains(strstr(seen, "post:31"), "post:32");
        g_autofree char *in_one_file = read_bytes(both, -1);
        assert_string_equal(in_one_file, seen);
    }
}

static void each_kind_can_follow_itself(void **)
{
    FOR_EACH_SAMPLE (sample) {
        g_autofree char *text = sample_text(sample->file);
        g_autofree char *once = read_bytes(text, -1);
        g_autofree char *log = g_strconcat(text, text, text, nullptr);
        g_autofree char *seen = read_bytes(log, -1);
        g_autofree char *wanted = g_strconcat(once, once, once, nullptr);
        assert_string_equal(seen, wanted);
    }
}

static void processes_are_kept_apart(void **)
{
    static const char *const others[][4] = {
        {"hotspot.txt", "nid=0x102", "nid=0x202", "different runs"},
        {"jcmd.json", "4121", "4122", "pids differ"},
        {"visualvm.txt", "25.402", "25.412", "versions differ"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        g_autofree char *one = sample_text(others[i][0]);
        g_autofree char *other = replaced(one, others[i][1], others[i][2]);
        g_autofree char *refused = read_pair(one, other);
        assert_contains(refused, "error: ");
        assert_contains(refused, others[i][3]);
        g_autofree char *log = g_strconcat(one, other, nullptr);
        g_autofree char *seen = read_bytes(log, -1);
        assert_contains(seen, "only the last is judged");
        assert_lacks(seen, "whole");
    }
}

static void names_stay_text_and_keep_no_secret(void **)
{
    g_autofree char *text = sample_text("hotspot.txt");
    g_autofree char *odd = replaced(text, "left", "a \"b\"\a\nhttp://ann:hunter2@db/x?key=hunter2");
    g_autofree char *seen = read_bytes(odd, -1);
    assert_contains(seen, "6 threads");
    assert_contains(seen, "a \"b\"??http://db/x BLOCKED>right");
    assert_lacks(seen, "hunter2");
}

static void a_trace_after_the_dump_joins_no_stack(void **)
{
    g_autofree char *text = sample_text("mxbean.txt");
    g_autofree char *log =
        g_strconcat(text, "stuck at:\n\tat shop.Other.run(Other.java:1)\n", nullptr);
    assert_same(text, log, -1, "a trace");
}

static void other_files_are_named(void **)
{
    static const char *const files[][2] = {
        {"", "is empty"},
        {"JAVA PROFILE 1.0.2", "heap dump (hprof)"},
        {"12:00:01 started\n12:00:02 user \"ann\" id=7 left\n", "looks like a log"},
        {"java.io.IOException: x\n\tat shop.Shop.main(Shop.java:1)\n", "exception stack traces"},
        {"4121: Unable to open socket file\n", "could not attach"},
        {"{\"timestamp\":1,\"status\":404}", "Actuator must expose"},
        {"\"ann\" 7\n\"bob\" 8\n", "other text"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *seen = read_bytes(files[i][0], -1);
        assert_contains(seen, files[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_is_read),
        cmocka_unit_test(an_owner_shows_a_wait_without_its_state),
        cmocka_unit_test(blanks_and_line_ends_do_not_matter),
        cmocka_unit_test(a_log_around_each_line_does_not_matter),
        cmocka_unit_test(a_byte_order_mark_decides_the_encoding),
        cmocka_unit_test(a_cut_among_the_threads_is_noticed),
        cmocka_unit_test(dumps_are_ordered_by_their_times),
        cmocka_unit_test(each_kind_can_follow_itself),
        cmocka_unit_test(processes_are_kept_apart),
        cmocka_unit_test(names_stay_text_and_keep_no_secret),
        cmocka_unit_test(a_trace_after_the_dump_joins_no_stack),
        cmocka_unit_test(other_files_are_named),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

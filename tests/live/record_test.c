/* `poolscope record`, and what the other commands make of its files. */
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zstd.h>

#include "base/cursor.h"
#include "formats/recording/framing.h"
#include "live/verdicts.h"
#include "support/java.h"

static json_int_t samples_in(const char *path)
{
    g_autoptr(Run) run = run_poolscope("stacks --format json '%s'", path);
    return run->json ? json_integer_at(run->json, "source.samples") : 0;
}

static void await_more_samples(const char *path, int count)
{
    json_int_t before = samples_in(path);
    wait_until(samples_in(path) >= before + count);
}

static void assert_holds_no_secret(const char *path)
{
    g_autofree char *file = nullptr;
    struct cursor chunks = {};
    assert_true(g_file_get_contents(path, &file, &chunks.length, nullptr));
    chunks.bytes = (const uint8_t *)file;
    chunks.position = (size_t)(strchr(file + strlen(RECORDING_MAGIC), '\n') + 1 - file);
    ZSTD_outBuffer plain = {g_malloc(1 << 24), 1 << 24, 0};
    ZSTD_DCtx *decompressor = ZSTD_createDCtx();
    while (chunks.position < chunks.length) {
        size_t length = cursor_uint_at(&chunks, chunks.position, sizeof(uint32_t));
        ZSTD_decompressStream(
            decompressor, &plain,
            &(ZSTD_inBuffer){file + chunks.position + CHUNK_HEAD_BYTES, length, 0});
        chunks.position += CHUNK_HEAD_BYTES + length;
    }
    assert_non_null(memmem(plain.dst, plain.pos, "java.lang.Thread", strlen("java.lang.Thread")));
    assert_null(memmem(plain.dst, plain.pos, SECRET, strlen(SECRET)));
    ZSTD_freeDCtx(decompressor);
    g_free(plain.dst);
}

static char *findings_of(const struct run *run)
{
    static const char *const keys[] = {"rule", "severity", "confidence", "thread_count", "pools"};
    GString *text = g_string_new(nullptr);
    size_t at = 0;
    json_t *finding = nullptr;
    json_array_foreach (json_at(run->json, "findings"), at, finding) {
        for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
            char *value = json_dumps(json_at(finding, keys[i]), JSON_ENCODE_ANY);
            g_string_append_printf(text, "%s ", value);
            free(value);
        }
    }
    return g_string_free(text, FALSE);
}

static void replay_gives_the_live_findings(void **)
{
    static const char *const samples[] = {"TwoPools sick", "LockCycle two", "LeakedContext sick"};
    for (size_t i = 0; i < G_N_ELEMENTS(samples); i++) {
        g_autoptr(Program) jvm =
            java_start(jdk_at_least(8), "-Dpassword=" SECRET " %s", samples[i]);
        const char *path = scratch_path("same.rec");
        unlink(path);
        g_autoptr(Run) record =
            run_poolscope("record %d -o '%s' --interval 250ms --duration 1s", jvm->pid, path);
        assert_status(record, 0);
        g_autoptr(Run) live = run_poolscope("check --format json --window 1s %d", jvm->pid);
        g_autoptr(Run) replay = run_poolscope("check --format json '%s'", path);
        assert_int_not_equal(live->status, 0);
        assert_status(replay, live->status);
        assert_string_equal(json_text_at(replay->json, "source.kind"), "recording");
        g_autofree char *wanted = findings_of(live);
        g_autofree char *seen = findings_of(replay);
        assert_string_equal(seen, wanted);
        assert_holds_no_secret(path);
    }
}

static void an_incident_that_ended_is_still_reported(void **)
{
    g_autoptr(Program) jvm = java_start(jdk_at_least(8), "Incident");
    const char *path = scratch_path("incident.rec");
    g_autoptr(Run) record =
        run_start((struct run_options){}, "record %d -o '%s' --interval 50ms", jvm->pid, path);
    for (int step = 0; step < 2; step++) {
        await_more_samples(path, 2);
        program_send_line(jvm, step ? "end" : "begin");
        program_await_line(jvm, "done");
    }
    await_more_samples(path, 5);
    kill(record->pid, SIGINT);
    assert_status(run_finish(record), 0);
    assert_contains(record->err, "saved ");

    g_autoptr(Run) replay = run_poolscope("check --format json '%s'", path);
    assert_status(replay, 2);
    assert_string_equal(json_text_at(replay->json, "findings.0.rule"), "deadlock");
    assert_true(json_is_true(json_at(replay->json, "findings.0.ended")));
    assert_holds_no_secret(path);
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    assert_int_equal(status.st_mode & 0777, 0600);
}

static void a_kill_or_an_exit_loses_nothing(void **)
{
    struct program *program = native_start("lock_cycle sick");
    const char *paths[] = {scratch_path("killed.rec"), scratch_path("outlived.rec")};
    for (int i = 0; i < 2; i++) {
        g_autoptr(Run) record = run_start(
            (struct run_options){}, "record %d -o '%s' --interval 20ms", program->pid, paths[i]);
        await_more_samples(paths[i], 3);
        if (i == 0)
            kill(record->pid, SIGKILL);
        else
            program_stop(program);
        assert_status(run_finish(record), i == 0 ? 128 + SIGKILL : 0);
        g_autoptr(Run) replay = run_poolscope("check '%s'", paths[i]);
        assert_status(replay, 2);
    }
}

static void a_full_disk_keeps_the_whole_samples(void **)
{
    g_autoptr(Program) program = native_start("lock_cycle sick");
    const char *path = scratch_path("full.rec");
    g_autoptr(Run) record = run_command(
        "prlimit --fsize=3000 " POOLSCOPE " record %d -o '%s' --interval 5ms", program->pid, path);
    assert_status(record, 3);
    assert_contains(record->err, "the samples so far can be read");
    g_autoptr(Run) replay = run_poolscope("check '%s'", path);
    assert_status(replay, 2);
}

static void nothing_is_overwritten_or_left_behind(void **)
{
    g_autoptr(Program) program = native_start("lock_cycle healthy");
    const char *kept = scratch_file("kept", "precious", -1);
    assert_int_equal(symlink(scratch_path("elsewhere"), scratch_path("link")), 0);
    const char *paths[] = {kept, scratch_path("link")};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        g_autoptr(Run) record =
            run_poolscope("record %d -o '%s' --duration 0", program->pid, paths[i]);
        assert_status(record, 3);
        assert_contains(record->err, "already exists");
    }
    g_autofree char *content = nullptr;
    assert_true(g_file_get_contents(kept, &content, nullptr, nullptr));
    assert_string_equal(content, "precious");
    g_autoptr(Run) record = run_poolscope("record '%s' -o '%s'", kept, scratch_path("elsewhere"));
    assert_status(record, 3);
    assert_false(g_file_test(scratch_path("elsewhere"), G_FILE_TEST_EXISTS));
}

static void it_streams_and_can_be_compressed(void **)
{
    g_autoptr(Program) program = native_start("lock_cycle sick");
    g_autoptr(Run) run = run_command("sh -c '" POOLSCOPE
                                     " record %d -o - --duration 0 | gzip | " POOLSCOPE " check -'",
                                     program->pid);
    assert_status(run, 2);
}

static void version_1_stays_readable(void **)
{
    g_autoptr(Run) run =
        run_poolscope("check --format json '" SOURCE_DIR "/tests/unit/recordings/version-1.rec'");
    assert_status(run, 2);
    assert_int_equal(json_integer_at(run->json, "source.samples"), 3);
    assert_int_equal(json_integer_at(run->json, "source.threads"), 25);
    assert_string_equal(json_text_at(run->json, "findings.0.rule"), "pool-starved");
    assert_string_equal(json_text_at(run->json, "findings.0.confidence"), "proven");
    assert_string_equal(json_text_at(run->json, "pools.0.name"), "order-worker");
    assert_int_equal(json_integer_at(run->json, "pools.0.max"), 4);
    assert_int_equal(json_integer_at(run->json, "pools.1.queue_capacity"), 100);
}

/* Its kernel id and its frames. */
static char *sleeper_in(const char *source)
{
    g_autoptr(Run) run = run_poolscope("stacks --format jstack '%s'", source);
    const char *thread = strstr(run->out, "\"sleeper\"");
    assert_non_null(thread);
    const char *start = strstr(thread, "nid=");
    return g_strndup(start, (size_t)(strstr(start, "\n\n") - start));
}

static void later_samples_see_what_a_first_one_would(void **)
{
    static const char *const steps[] = {"turn", "turn", "replace", "replace", "turn"};
    const char *path = scratch_path("lookalike.rec");
    g_autoptr(Program) sample = java_start(jdk_at_least(8), "Lookalike");
    g_autofree char *pid = g_strdup_printf("%d", sample->pid);
    g_autoptr(Run) recorder =
        run_start((struct run_options){}, "record %s --interval 100ms -o '%s'", pid, path);
    await_more_samples(path, 2);
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        g_autofree char *before = sleeper_in(path);
        program_send_line(sample, steps[i]);
        program_await_line(sample, "done");
        await_more_samples(path, 2);
        g_autofree char *recorded = sleeper_in(path);
        g_autofree char *live = sleeper_in(pid);
        assert_string_equal(recorded, live);
        assert_string_not_equal(recorded, before);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        live_test(an_incident_that_ended_is_still_reported),
        live_test(a_kill_or_an_exit_loses_nothing),
        live_test(a_full_disk_keeps_the_whole_samples),
        live_test(nothing_is_overwritten_or_left_behind),
        live_test(it_streams_and_can_be_compressed),
        live_test(later_samples_see_what_a_first_one_would),
        live_test(version_1_stays_readable),
        live_test(replay_gives_the_live_findings),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

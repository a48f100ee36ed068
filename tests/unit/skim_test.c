/* A replay that hurries through calm stretches must find what one that reads every sample finds. */
#include <string.h>
#include <unistd.h>

#include "pipeline/recorder.h"
#include "pipeline/rulebook.h"
#include "pipeline/session.h"
#include "support/run.h"

enum {
    SAMPLES = 400,
    THREADS = 320,
};

static struct snapshot *sample_at(struct names *names, int second, bool deadlocked)
{
    const struct frame *frame =
        names_frame(names, names_string(names, "shop.Shop.run"), nullptr, 1);
    struct snapshot *snapshot = snapshot_new();
    snapshot->runtime = "hotspot";
    snapshot->time_ns = snapshot->wall_time_ns = second * NS_PER_S;
    for (unsigned i = 0; i < THREADS; i++) {
        struct thread *thread = snapshot_add_thread(snapshot);
        thread->id = i + 1;
        thread->name = names_take(names, g_strdup_printf("%c-worker-%u", 'a' + i % 20, i));
        thread->state = deadlocked && i < 2 ? THREAD_BLOCKED : THREAD_WAITING;
        thread->still = true;
        thread->stack = names_stack(names, &frame, 1, STACK_COMPLETE);
    }
    for (unsigned i = 0; deadlocked && i < 2; i++) {
        struct wait *lock = snapshot_add_wait(snapshot, WAIT_LOCK, "shop.Ledger");
        wait_add_edge(
            lock, (struct wait_edge){.thread = snapshot->threads->pdata[1 - i], .certain = true});
        ((struct thread *)snapshot->threads->pdata[i])->wait = lock;
    }
    return snapshot;
}

/** Writes "plain", which has no marks, and "marked". */
static void record_incident(int first, int last)
{
    unlink(scratch_path("plain"));
    unlink(scratch_path("marked"));
    g_autoptr(Names) names = names_new();
    g_autoptr(Recorder) recorder = recorder_open(scratch_path("plain"), nullptr);
    for (int second = 0; second < SAMPLES; second++) {
        g_autoptr(Snapshot) snapshot = sample_at(names, second, second >= first && second <= last);
        assert_true(recorder_add(recorder, snapshot, nullptr));
    }
    g_autoptr(Run) run =
        run_poolscope("record '%s' -o '%s'", scratch_path("plain"), scratch_path("marked"));
    assert_status(run, 0);
}

static unsigned samples_judged(const char *name, struct rulebook_request request)
{
    g_autoptr(Rulebook) book = rulebook_load(&request, nullptr);
    struct session_setup setup = {
        .book = book, .plan.diagnose = true, .horizon_ns = 10 * NS_PER_S, .skims = true};
    g_autoptr(Session) session =
        session_open((char *[]){(char *)scratch_path(name), nullptr}, &setup, nullptr);
    unsigned count = 0;
    for (struct diagnosis *diagnosis = nullptr;
         session_next(session, &diagnosis, nullptr) && diagnosis;)
        count++;
    return count;
}

static void any_incident_is_found_with_its_times(void **)
{
    static const int incidents[][2] = {{0, 0}, {137, 137}, {50, 333}, {390, 398}, {200, SAMPLES}};
    for (size_t i = 0; i < G_N_ELEMENTS(incidents); i++) {
        record_incident(incidents[i][0], incidents[i][1]);
        g_autoptr(Run) plain = run_poolscope("check --format json '%s'", scratch_path("plain"));
        g_autoptr(Run) marked = run_poolscope("check --format json '%s'", scratch_path("marked"));
        assert_status(marked, 2);
        assert_string_equal(marked->out, plain->out);
        assert_in_range(samples_judged("marked", (struct rulebook_request){}), 1, SAMPLES / 3);
    }
}

static void other_rules_get_every_sample(void **)
{
    record_incident(100, 110);
    assert_int_equal(samples_judged("plain", (struct rulebook_request){}), SAMPLES);
    char *ignores[] = {(char *)"unnamed-pool", nullptr};
    assert_int_equal(samples_judged("marked", (struct rulebook_request){.ignores = ignores}),
                     SAMPLES);
    char *paths[] = {
        (char *)scratch_file("own.yaml",
                             "rules: [{id: crowded, scope: process, when: {threads: {min: 9999}}, "
                             "severity: warning, message: crowded}]",
                             -1),
        nullptr};
    assert_int_equal(samples_judged("marked", (struct rulebook_request){.paths = paths}), SAMPLES);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_incident_is_found_with_its_times),
        cmocka_unit_test(other_rules_get_every_sample),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

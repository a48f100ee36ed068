/* Rates and sizing, on given figures and on a simulated pool whose true figures are known. */
#include "support/test.h"

#include <math.h>

#include "analysis/analysis.h"
#include "analysis/sizing.h"
#include "catalog/load.h"

struct bench {
    struct rulebook *book;
    struct arena *arena;
    struct names *names;
    struct analysis *analysis;
    struct diagnosis *diagnosis;
};

/* Tasks arrive evenly, and each computes, then waits for a CPU, then waits. */
struct service {
    int workers;
    double rate;
    double compute_ms, runnable_ms, wait_ms;
    int64_t queue_capacity;
    bool uncounted;
    struct capacity capacity;
    int64_t backlog;
    int seconds;
};

static const struct service steady = {
    .workers = 8,
    .rate = 40,
    .compute_ms = 10,
    .wait_ms = 90,
    .queue_capacity = UNLIMITED,
    .capacity = {8, UNLIMITED, 0, UNLIMITED, UNLIMITED, UNLIMITED},
    .seconds = 10,
};

static int bench_new(void **state)
{
    struct bench *bench = *state = g_new0(struct bench, 1);
    bench->book = rulebook_load(&(struct rulebook_request){.catalog_only = true}, nullptr);
    bench->arena = arena_new();
    bench->names = names_new();
    bench->analysis = analysis_new(bench->book->catalog, INT64_MAX);
    return 0;
}

static int bench_free(void **state)
{
    struct bench *bench = *state;
    diagnosis_unref(bench->diagnosis);
    analysis_free(bench->analysis);
    names_free(bench->names);
    arena_free(bench->arena);
    rulebook_free(bench->book);
    g_free(bench);
    return 0;
}

struct worker {
    int left_ms;
    int64_t completed, cpu_ns, run_queue_ns;
};

static void take_sample(struct bench *bench, const struct service *service,
                        const struct worker *workers, int64_t queued, int now_ms)
{
    struct snapshot *snapshot = snapshot_new();
    snapshot->runtime = "hotspot";
    snapshot->time_ns = now_ms * NS_PER_MS;
    snapshot->capacity = service->capacity;
    struct executor *executor = snapshot_add_executor(snapshot);
    executor->kind = executor->type = "ThreadPoolExecutor";
    executor->growth = GROWTH_QUEUE_FIRST;
    executor->core = executor->max = service->workers;
    executor->queued = queued;
    executor->queue_capacity = service->queue_capacity;
    executor->completed = 0;
    const struct frame *frame =
        names_frame(bench->names, names_string(bench->names, "shop.Orders.place"), nullptr, 1);
    for (int i = 0; i < service->workers; i++) {
        struct thread *thread = snapshot_add_thread(snapshot);
        thread->id = (uint64_t)i + 1;
        thread->name = names_take(bench->names, g_strdup_printf("worker-%d", i));
        thread->stack = names_stack(bench->names, &frame, 1, STACK_COMPLETE);
        thread->state = THREAD_TIMED_WAITING;
        thread->executor = executor;
        thread->busy = tristate_of(workers[i].left_ms > 0);
        thread->cpu_ns = workers[i].cpu_ns;
        thread->run_queue_ns = workers[i].run_queue_ns;
        executor->completed += workers[i].completed;
    }
    executor->completed = service->uncounted ? UNKNOWN : executor->completed;
    diagnosis_unref(bench->diagnosis);
    bench->diagnosis = analysis_group(bench->analysis, snapshot);
    analysis_derive(bench->analysis, bench->diagnosis);
}

/* Gives the pool's facts after the service has run, a millisecond at a time. */
static const struct subject *simulate(struct bench *bench, struct service service)
{
    g_autofree struct worker *workers = g_new0(struct worker, (size_t)service.workers);
    double task_ms = service.compute_ms + service.runnable_ms + service.wait_ms;
    int64_t queued = service.backlog;
    for (int now_ms = 0; now_ms <= service.seconds * 1000; now_ms++) {
        queued += lround(service.rate * (now_ms + 1) / 1000) - lround(service.rate * now_ms / 1000);
        for (struct worker *each = workers; each < workers + service.workers; each++) {
            if (each->left_ms > 0) {
                each->cpu_ns += llround(1e6 * service.compute_ms / task_ms);
                each->run_queue_ns += llround(1e6 * service.runnable_ms / task_ms);
                each->completed += --each->left_ms == 0;
            }
            if (each->left_ms == 0 && queued > 0) {
                each->left_ms = (int)task_ms;
                queued--;
            }
        }
        queued = MIN(queued, service.queue_capacity);
        if (now_ms % 23 == 0)
            take_sample(bench, &service, workers, queued, now_ms);
    }
    return ((struct pool *)bench->diagnosis->pools->pdata[0])->subject;
}

/* A figure of 0 is not given. */
static struct sizing *advise(struct bench *bench, struct figures figures)
{
    for (enum figure figure = 0; figure < FIGURES; figure++)
        figures.origin[figure] = figures.value[figure] > 0 ? ORIGIN_GIVEN : ORIGIN_NONE;
    return sizing_advise(bench->arena, bench->book->catalog, bench->diagnosis,
                         bench->diagnosis ? bench->diagnosis->pools->pdata[0] : nullptr, &figures);
}

#define given(...) ((struct figures){.value = {__VA_ARGS__}})

static void connections_cap_the_threads(void **state)
{
    struct sizing *sizing = advise(*state, given(8, 0.8, 0.010, 0.090, 400, 30, 0, 0.250));
    assert_near(sizing->cpu_formula, 64, 1e-6);
    assert_near(sizing->in_flight, 40, 1e-6);
    assert_near(sizing->cores_needed, 4, 1e-6);
    assert_near(sizing->connections_needed, 36, 1e-6);
    assert_int_equal(sizing->bottleneck, BOTTLENECK_CONNECTIONS);
    assert_near(sizing->threads, 32, 0);
    assert_near(sizing->queue, 100, 0);
    assert_contains(sizing->code, "new ThreadPoolExecutor(32, 32,");
    assert_contains(sizing->code, "(100), new ThreadPoolExecutor.AbortPolicy()");
}

static void replicas_share_the_connections(void **state)
{
    struct sizing *sizing = advise(*state, given(8, 0.8, 0.010, 0.090, 400, 90, 3, 0.250));
    assert_near(sizing->connections, 30, 0);
    assert_near(sizing->threads, 32, 0);
}

static void pure_computing_takes_one_more_than_the_cores(void **state)
{
    struct sizing *sizing = advise(*state, given(8, 0, 0.010, 0, 2000));
    assert_int_equal(sizing->bottleneck, BOTTLENECK_CPU);
    assert_near(sizing->threads, 9, 0);
}

static void advice_is_sound_for_any_figures(void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(8);
    for (int round = 0; round < 5000; round++) {
        double cores = g_rand_int_range(random, 1, 129);
        double compute_s = pow(10, g_rand_double_range(random, -5, 1));
        double wait_s = pow(10, g_rand_double_range(random, -4, 1));
        double rate = pow(10, g_rand_double_range(random, -1, 5));
        double connections = g_rand_int_range(random, 0, 200);
        struct sizing *one = advise(*state, given(cores, 0, compute_s, wait_s, rate, connections));
        assert_true(1 <= one->threads_low && one->threads_low <= one->threads);
        assert_true(one->threads <= one->threads_high && isfinite(one->threads_high));
        assert_true(one->queue >= 1);
        if (one->bottleneck == BOTTLENECK_NONE)
            assert_true(one->threads >= one->in_flight);
        assert_true(one->threads <= 1 + cores * (1 + wait_s / compute_s));
    }
}

static void a_steady_pool_is_measured(void **state)
{
    struct service service = steady;
    service.runnable_ms = 20;
    service.seconds = 60; // Long enough for its points to be thinned out.
    const struct subject *pool = simulate(*state, service);
    assert_near(subject_number(pool, FACT_POOL_ARRIVAL_PER_S), 40, 0.01);
    assert_near(subject_number(pool, FACT_POOL_TASK_S), 0.120, 0.02);
    assert_near(subject_number(pool, FACT_POOL_COMPUTE_S), 0.010, 0.02);
    assert_near(subject_number(pool, FACT_POOL_RUNNABLE_S), 0.020, 0.02);
    assert_near(subject_number(pool, FACT_POOL_WAIT_S), 0.090, 0.02);
    assert_near(subject_number(pool, FACT_POOL_QUEUE_WAIT_P99_S), 0, 0);
    assert_int_equal(advise(*state, given(0))->bottleneck, BOTTLENECK_NONE);
    assert_near(advise(*state, given(0))->cpu_formula, 64, 0.03);
    assert_int_equal(advise(*state, given([FIGURE_RATE] = 80))->bottleneck, BOTTLENECK_THREADS);
}

static void under_a_backlog_demand_is_what_arrives(void **state)
{
    struct service service = steady;
    service.rate = 160;
    const struct subject *pool = simulate(*state, service);
    assert_near(subject_number(pool, FACT_POOL_COMPLETED_PER_S), 80, 0.02);
    // A task that arrives at t starts at 2t, so those that started waited from 0 to 5 s.
    assert_near(subject_number(pool, FACT_POOL_QUEUE_WAIT_MEDIAN_S), 2.5, 0.05);
    assert_near(subject_number(pool, FACT_POOL_QUEUE_WAIT_P99_S), 4.95, 0.05);
    struct sizing *sizing = advise(*state, given(0));
    assert_near(sizing->in_flight, 16, 0.03);
    assert_int_equal(sizing->bottleneck, BOTTLENECK_THREADS);
    assert_in_range(sizing->threads, 20, 21);
}

static void a_full_queue_hides_the_demand(void **state)
{
    struct service service = steady;
    service.rate = 400;
    service.queue_capacity = 10;
    simulate(*state, service);
    struct sizing *sizing = advise(*state, given(0));
    assert_true(sizing->demand_hidden);
    assert_int_equal(sizing->bottleneck, BOTTLENECK_THREADS);
    assert_false(advise(*state, given([FIGURE_RATE] = 400))->demand_hidden);
}

static void a_batch_grows_by_one_step(void **state)
{
    struct service service = steady;
    service.rate = 0;
    service.backlog = 5000;
    simulate(*state, service);
    assert_near(advise(*state, given(0))->threads_low, 8, 0);
    assert_near(advise(*state, given(0))->threads, 16, 0);
}

static void want_of_cpu_gets_no_more_threads(void **state)
{
    struct service service = steady;
    service.runnable_ms = 300;
    simulate(*state, service);
    struct sizing *sizing = advise(*state, given(0));
    assert_int_equal(sizing->bottleneck, BOTTLENECK_CPU);
    assert_true(sizing->threads <= service.workers);
}

static void quota_and_pids_limit_the_advice(void **state)
{
    struct service service = steady;
    service.rate = 160;
    service.capacity.quota_millicores = 2500;
    service.capacity.free_pids = 6;
    simulate(*state, service);
    struct sizing *sizing = advise(*state, given(0));
    assert_near(figures_get(&sizing->figures, FIGURE_CORES), 2.5, 0);
    assert_int_equal(sizing->cap, CAP_PIDS);
    assert_near(sizing->threads, 11, 0);
}

static void uncounted_tasks_are_sized_by_busy_threads(void **state)
{
    struct service service = steady;
    service.uncounted = true;
    simulate(*state, service);
    struct sizing *sizing = advise(*state, given(0));
    assert_near(sizing->in_flight, 4, 0.03);
    assert_near(sizing->cpu_formula, 64, 0.03);
    assert_true(isnan(sizing->queue) && isnan(sizing->task_s));
    assert_near(advise(*state, given([FIGURE_RATE] = 40))->task_s, 0.1, 0.03);
}

static void too_few_completions_are_refused(void **state)
{
    struct service service = steady;
    service.rate = 0.5;
    service.wait_ms = 1000;
    simulate(*state, service);
    assert_contains(advise(*state, given(0))->refusal, "too few completions");
    assert_null(advise(*state, given(0, 0, 0.01, 0.09, 100))->refusal);
}

#define bench_test(function) cmocka_unit_test_setup_teardown(function, bench_new, bench_free)

int main(void)
{
    const struct CMUnitTest tests[] = {
        bench_test(connections_cap_the_threads),
        bench_test(replicas_share_the_connections),
        bench_test(pure_computing_takes_one_more_than_the_cores),
        bench_test(advice_is_sound_for_any_figures),
        bench_test(a_steady_pool_is_measured),
        bench_test(under_a_backlog_demand_is_what_arrives),
        bench_test(a_full_queue_hides_the_demand),
        bench_test(a_batch_grows_by_one_step),
        bench_test(want_of_cpu_gets_no_more_threads),
        bench_test(quota_and_pids_limit_the_advice),
        bench_test(uncounted_tasks_are_sized_by_busy_threads),
        bench_test(too_few_completions_are_refused),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

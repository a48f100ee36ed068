/* The verdict on each script of samples/python. An argument selects samples: 'lock_cycle *'. */
#include "live/verdicts.h"

static void starved_pool_is_measured(json_t *report)
{
    assert_string_equal(json_text_at(report, "source.runtime"), "cpython");
    verdict_stuck_executor(report, "order-worker", 4, 4);
}

static void default_executor_is_a_pool(json_t *report)
{
    assert_string_equal(json_text_at(verdict_pool(report, "asyncio"), "grouped_by"), "executor");
}

static void other_pools_are_known(json_t *report)
{
    json_t *crawlers = verdict_pool(report, "Thread-*");
    assert_string_equal(json_text_at(crawlers, "kind"), "multiprocessing ThreadPool");
    assert_int_equal(json_integer_at(crawlers, "threads"), 3);
    assert_int_equal(json_integer_at(crawlers, "busy"), 1);
    json_t *anyio = verdict_pool(report, "AnyIO worker thread");
    assert_string_equal(json_text_at(anyio, "kind"), "AnyIO");
    assert_int_equal(json_integer_at(anyio, "threads"), 2);
    assert_int_equal(json_integer_at(anyio, "busy"), 1);
}

/* Four workers, each with tasks that sleep for 0.2 s, complete at most 20 a second. */
static void a_backlog_gives_the_rate(json_t *report)
{
    double rate = json_number_value(json_at(verdict_pool(report, "thumbnail"), "completed_per_s"));
    assert_true(rate > 8 && rate < 26);
}

static void limiter_is_read(json_t *report)
{
    json_t *pool = verdict_pool(report, "AnyIO worker thread");
    assert_int_equal(json_integer_at(pool, "max"), 3);
    assert_int_equal(json_integer_at(pool, "queued"), 42);
}

#define EVERY .every_python = true
#define ORDERS .pools = "order-worker", "price_order", .threads = 4

// clang-format off
static const struct verdict verdicts[] = {
    {"starved_pool sick", STARVED, ORDERS, EVERY, .inspect = starved_pool_is_measured},
    {"starved_pool wait", STARVED, ORDERS, EVERY},
    {"starved_pool as-completed", STARVED, ORDERS, EVERY},
    {"starved_pool map", STARVED, ORDERS},
    {"starved_pool two-pools", STARVED, .pools = "order-worker,price-worker", .threads = 8},
    {"starved_pool timed", STALLED, ORDERS},
    {"starved_pool healthy", EVERY},
    {.sample = "starved_pool healthy-first"},
    {"forked_pool sick", STARVED, .pools = "upload", "do not exist", EVERY},
    HEALTHY("forked_pool"),
    {.sample = "forked_pool healthy-backlog"},
    {"saturated_pool sick", WARNING("pool-saturated"), .pools = "thumbnail", "make_thumbnail", .never = "GIL"},
    {"saturated_pool gil", WARNING("pool-saturated"), .pools = "thumbnail", "GIL", .also = "cpu-starved", .alone = true},
    HEALTHY("saturated_pool"),
    {"saturated_pool healthy-batch", EVERY, .inspect = a_backlog_gives_the_rate},
    {"saturated_pool healthy-brisk", EVERY},
    {"leaked_context sick", WARNING("thread-local-leak"), .pools = "handler", "context.request,__main__.Request", EVERY},
    {"leaked_context growing", WARNING("thread-local-leak"), .pools = "handler", "context.history,builtins.list"},
    {"leaked_context healthy", EVERY},
    {"lock_cycle sick", DEADLOCK, .threads = 2, .words = "RLock", EVERY},
    {"lock_cycle plain", RULE("deadlock", "critical", "likely"), .threads = 2, EVERY},
    {"lock_cycle join", DEADLOCK, .threads = 2, .words = "joins", EVERY},
    {"lock_cycle dead-owner", DEADLOCK, .words = "has ended"},
    HEALTHY("lock_cycle"),
    {.sample = "lock_cycle healthy-plain"},
    {"stuck_shutdown sick", WARNING("shutdown-stuck"), .pools = "export", "export_report"},
    {"stuck_shutdown polling", WARNING("shutdown-stuck"), .pools = "export", "exiting"},
    HEALTHY("stuck_shutdown"),
    {.sample = "stuck_shutdown healthy-consumer"},
    {"blocked_loop sick", WARNING("event-loop-blocked"), .words = "fetch_profile", EVERY},
    {"blocked_loop queue", WARNING("event-loop-blocked"), .words = "fetch_profile"},
    {"blocked_loop healthy", EVERY, .inspect = default_executor_is_a_pool},
    {"connections_exhausted sick", WARNING("resource-exhausted"), .pools = "report", "SQLAlchemy,size 3,3 leased"},
    {"connections_exhausted urllib3", WARNING("resource-exhausted"), .pools = "report", "urllib3,size 2,2 leased"},
    HEALTHY("connections_exhausted"),
    {"other_pools sick", STALLED, .pools = "Thread-*", "crawl_site"},
    {"other_pools healthy", .inspect = other_pools_are_known},
    {"other_pools limited", .rule = "pool-saturated", .pools = "AnyIO worker thread", .inspect = limiter_is_read},
    {.sample = "other_pools raised"},
    {"other_pools apart", .rule = "pool-saturated", .pools = "AnyIO worker thread"},
};
// clang-format on

int main(int, char **argv)
{
    return verdicts_run(verdicts, G_N_ELEMENTS(verdicts), ON_PYTHON, argv[1]);
}

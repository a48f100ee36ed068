/* The verdict on each program of samples/java. An argument selects samples: 'LockCycle *'. */
#include "live/verdicts.h"

static void starved_pool_is_measured(json_t *report)
{
    verdict_stuck_executor(report, "order-worker", 4, 8);
    json_t *emails = verdict_pool(report, "email-sender");
    assert_true(json_is_true(json_at(emails, "queue_bounded")));
    assert_int_equal(json_integer_at(emails, "queue_capacity"), 100);
    assert_true(json_number_value(json_at(emails, "completed_per_s")) > 0);
}

static void hand_off_queue_is_empty(json_t *report)
{
    assert_int_equal(json_integer_at(verdict_pool(report, "image-resizer"), "queued"), 0);
}

static void future_polls_are_no_backlog(json_t *report)
{
    assert_in_range(json_integer_at(verdict_pool(report, "feed-poller"), "queued"), 0, 4);
}

static void every_hiding_place_is_noted(json_t *report)
{
    json_t *findings = json_at(report, "findings");
    assert_string_equal(json_text_at(json_find(findings, "rule", "unbounded-queue"), "severity"),
                        "info");
    assert_string_equal(json_text_at(json_find(findings, "rule", "unnamed-pool"), "severity"),
                        "info");
}

static void maximum_is_reachable(json_t *report)
{
    assert_null(json_find(json_at(report, "findings"), "rule", "max-unreachable"));
}

static void nothing_is_noted(json_t *report)
{
    assert_int_equal(json_array_size(json_at(report, "findings")), 0);
}

// clang-format off
static const struct verdict verdicts[] = {
    {"StarvedPool sick", STARVED, "order-worker", "FutureTask.get,OrderService.summary,OrderService.java:,ProfileQuery",
     .threads = 4, .every_jdk = true, .inspect = starved_pool_is_measured},
    {"StarvedPool healthy", .every_jdk = true},
    {"WrappedTasks sick", STARVED, "order-worker", "OrderService.summary,ProfileQuery", .every_jdk = true},
    HEALTHY("WrappedTasks"),
    {"SingleThread sick", STARVED, "order-writer", "OrderService.summary", .threads = 1},
    HEALTHY("SingleThread"),
    {"TwoPools sick", STARVED, "order-worker,billing-worker", "TwoPools.placeOrder,TwoPools.charge", .every_jdk = true},
    HEALTHY("TwoPools"),
    {"InvokeAll sick", STARVED, "search-worker", "InvokeAll.search", .every_jdk = true},
    HEALTHY("InvokeAll"),
    {"StageChain sick", STARVED, "report-worker", "StageChain.renderReport", .every_jdk = true},
    {"StageChain healthy", .every_jdk = true},
    {"ForkJoinStarved sick", STARVED, "pricing-worker", "ForkJoinStarved.quote", .every_jdk = true},
    {"ForkJoinStarved healthy", .every_jdk = true},
    {"LatchStarved sick", "pool-starved", .pools = "import-worker", "LatchStarved.importFile,ChunkImport", .every_jdk = true},
    HEALTHY("LatchStarved"),
    {"OwnFuture sick", "pool-starved", .pools = "invoice-worker", "Promise", .every_jdk = true},
    HEALTHY("OwnFuture"),
    {"SelfCall sick", "pool-starved", .pools = "http-worker", "SelfCall.fetchStock,127.0.0.1:", .every_jdk = true},
    HEALTHY("SelfCall"),
    {"GrowablePool sick", STALLED, .pools = "order-worker", "OrderService.summary"},
    HEALTHY("GrowablePool"),
    {"TimedStall sick", STALLED, .pools = "page-worker", "TimedStall.greeting,time", .every_jdk = true},
    HEALTHY("TimedStall"),
    {"TimeoutStage sick", STALLED, .pools = "page-worker", "TimeoutStage.greeting,time", .since = 9, .every_jdk = true},
    {"TimeoutStage healthy", .since = 9},
    {"UnseenProducer sick", STALLED, .pools = "quote-worker", "UnseenProducer.askBroker"},
    {"UnseenProducer healthy", .since = 11, .every_jdk = true},

    {"SaturatedPool sick", WARNING("pool-saturated"), .pools = "image-resizer", "ResizeImage.call,grow", .every_jdk = true},
    {"SaturatedPool handoff", CRITICAL("pool-saturated"), .pools = "image-resizer", "reject", .inspect = hand_off_queue_is_empty},
    {"SaturatedPool rejecting", CRITICAL("pool-saturated"), .pools = "image-resizer", "reject"},
    {"SaturatedPool backpressure", WARNING("pool-saturated"), .pools = "image-resizer", "ResizeImage.call"},
    {"SaturatedPool stalled", CRITICAL("pool-saturated"), .pools = "image-resizer", "ResizeImage.call"},
    {.sample = "SaturatedPool batch"},
    HEALTHY("SaturatedPool"),
    {"ScheduledBacklog sick", WARNING("pool-saturated"), .pools = "feed-poller", .every_jdk = true},
    {"ScheduledBacklog healthy", .every_jdk = true, .inspect = future_polls_are_no_backlog},
    {"FullQueuePut sick", "pool-saturated", .pools = "payment-worker", "FullQueuePut.pay,put"},
    HEALTHY("FullQueuePut"),
    {"MaxUnreachable sick", WARNING("max-unreachable"), .pools = "notification-sender", "16", .also = "pool-saturated"},
    {"MaxUnreachable quiet", INFO("max-unreachable"), .pools = "notification-sender"},
    {"MaxUnreachable healthy", .inspect = maximum_is_reachable},
    {"SlowDependency sick", WARNING("pool-monopolised"), .pools = "api-worker", "RecommendationRequest,127.0.0.1:", .also = "pool-saturated"},
    HEALTHY("SlowDependency"),
    HEALTHY("PoolBehindPool"),
    {"CallerRuns sick", WARNING("caller-runs"), .words = "request-worker,CallerRuns.makeThumbnail", .also = "pool-saturated"},
    {"CallerRuns brief", INFO("caller-runs"), .words = "photo-importer", .also = "pool-saturated"},
    HEALTHY("CallerRuns"),

    {"LeakedContext sick", WARNING("thread-local-leak"), "likely", "request-worker", "RequestContext,LeakedContext.CURRENT",
     .never = "DATE_FORMAT,START_TIME,user-", .every_jdk = true},
    {"LeakedContext inherited", WARNING("thread-local-leak"), "likely", "request-worker", "RequestContext,LeakedContext.INHERITED"},
    {"LeakedContext growing", WARNING("thread-local-leak"), .pools = "request-worker", "LeakedContext.HISTORY,grow"},
    {"LeakedContext collected", WARNING("thread-local-leak"), .pools = "request-worker", "collected,byte[],MB", .every_jdk = true},
    {"LeakedContext direct", WARNING("thread-local-leak"), .pools = "request-worker", "MB", .every_jdk = true},
    {"LeakedContext healthy", .every_jdk = true},

    {"LockCycle sick", DEADLOCK, .words = "transfer-1,transfer-2,LockCycle.transfer,balance-worker", .threads = 2, .every_jdk = true},
    {"LockCycle reentrant", DEADLOCK, .words = "stock-mover-1,stock-mover-2,LockCycle.moveStock", .threads = 2, .every_jdk = true},
    {"LockCycle readwrite", DEADLOCK, .words = "stock-mover-1,stock-mover-2", .threads = 2, .every_jdk = true},
    {"LockCycle join", DEADLOCK, .words = "session-reader,session-writer", .threads = 2, .every_jdk = true},
    {"LockCycle class-init", DEADLOCK, .words = "Currencies,Regions", .threads = 2, .every_jdk = true},
    {"LockCycle stream-init", CRITICAL("deadlock"), .words = "TaxTable,startup-1", .every_jdk = true},
    {"LockCycle two", DEADLOCK, .findings = 2, .threads = 2},
    HEALTHY("LockCycle"),
    {"FutureAndMonitor sick", DEADLOCK, .words = "cache-refresher,price-loader-1,PriceCache", .threads = 2, .every_jdk = true},
    HEALTHY("FutureAndMonitor"),
    {"DeadOwner sick", CRITICAL("deadlock"), .pools = "catalogue-worker", "catalogue-loader,DeadOwner.findProduct", .every_jdk = true},
    HEALTHY("DeadOwner"),
    {"LockConvoy sick", WARNING("lock-convoy"), .pools = "checkout-worker", "ExchangeRates.refresh", .every_jdk = true},
    {"LockConvoy rotating", WARNING("lock-convoy"), .pools = "checkout-worker", "ExchangeRates.refresh"},
    HEALTHY("LockConvoy"),
    {"BlockedLogger sick", WARNING("lock-convoy"), .pools = "request-worker", "AccessLog.write,stdout", .also = "pool-saturated"},
    HEALTHY("BlockedLogger"),
    {"BlockedScheduler sick", WARNING("lock-convoy"), .pools = "heartbeat-scheduler", "settings-reloader,Settings.reload", .also = "pool-saturated"},
    HEALTHY("BlockedScheduler"),
    {"PermitsExhausted sick", WARNING("resource-exhausted"), .pools = "pdf-worker", "Semaphore,convertCarelessly", .threads = 6, .every_jdk = true},
    HEALTHY("PermitsExhausted"),

    {"DeadAcceptor sick", WARNING("not-accepting"), .words = "127.0.0.1:,10"},
    {"DeadAcceptor selector", WARNING("not-accepting"), .words = "127.0.0.1:,10"},
    HEALTHY("DeadAcceptor"),
    {"LostWorker sick", WARNING("worker-lost"), .pools = "sync-worker", "LostWorker.syncAccount,127.0.0.1:", .threads = 2},
    {"LostWorker hook", WARNING("worker-lost"), .pools = "sync-worker", "afterExecute", .threads = 2},
    {"LostWorker dying", WARNING("worker-lost"), .pools = "sync-worker"},
    {"LostWorker spin", WARNING("worker-lost"), .pools = "sync-worker", "TreeMap", .alone = true},
    HEALTHY("LostWorker"),
    {"StuckShutdown sick", WARNING("shutdown-stuck"), .pools = "upload-worker", "StuckShutdown.upload", .also = "pool-saturated"},
    {"StuckShutdown idle-worker", WARNING("shutdown-stuck"), .pools = "upload-worker", .every_jdk = true},
    {"StuckShutdown hook", WARNING("shutdown-stuck"), .words = "journal-flusher"},
    HEALTHY("StuckShutdown"),
    {"ThreadExplosion sick", WARNING("thread-explosion"), .pools = "webhook-sender", "500,deliverWebhook"},
    HEALTHY("ThreadExplosion"),
    {"ExecutorLeak sick", WARNING("executor-leak"), .pools = "export-worker", "150"},
    {"ExecutorLeak unnamed", WARNING("executor-leak"), .pools = "pool-*-thread", "150"},
    HEALTHY("ExecutorLeak"),
    {"-Xmx64m GcThrash sick", WARNING("gc-thrash"), .alone = true},
    {"-Xmx64m GcThrash healthy", .alone = true},
    {"HiddenOverload sick", INFO("tasks-discarded"), .pools = "metrics-sender", .inspect = every_hiding_place_is_noted},
    {"HiddenOverload healthy", .inspect = nothing_is_noted},
};
// clang-format on

int main(int, char **argv)
{
    return verdicts_run(verdicts, G_N_ELEMENTS(verdicts), 8, argv[1]);
}

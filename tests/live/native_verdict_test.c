/* The verdict on each program of samples/native. An argument selects samples: 'lock_cycle *'. */
#include "live/verdicts.h"

// clang-format off
static const struct verdict verdicts[] = {
    {"lock_cycle sick", DEADLOCK, .words = "transfer-1,transfer-2,transfer_crosswise", .threads = 2},
    {"lock_cycle rwlock", DEADLOCK, .words = "pthread_rwlock_t", .threads = 2},
    {"lock_cycle join", DEADLOCK, .words = "join", .threads = 2},
    {"lock_cycle dead-owner", DEADLOCK, .threads = 1},
    HEALTHY("lock_cycle"),
    {"lock_cycle_static_stripped sick", DEADLOCK, .threads = 2},
    {"lock_cycle_static_stripped rwlock", DEADLOCK, .threads = 2},
    {"lock_cycle_static_stripped join", DEADLOCK, .threads = 2},
    HEALTHY("lock_cycle_static_stripped"),
    {"lock_convoy sick", WARNING("lock-convoy"), .pools = "price-worker", "fetch_price", .also = "pool-saturated"},
    HEALTHY("lock_convoy"),
    {"starved_pool sick", STALLED, .pools = "order-worker", .threads = 4},
    {"starved_pool unnamed", STALLED, .pools = "ThreadPool::*", .threads = 4},
    HEALTHY("starved_pool"),
    {"starved_pool_no_dwarf unnamed", STALLED, .pools = "ThreadPool::*", .threads = 4},
    HEALTHY("starved_pool_no_dwarf"),
    {"starved_pool_stripped unnamed", STALLED, .pools = "starved_pool_stripped+0x*", .threads = 4},
    HEALTHY("starved_pool_stripped"),
    {"saturated_pool sick", RULE("pool-saturated", "warning", "likely"), .pools = "report-worker", "render_report"},
    HEALTHY("saturated_pool"),
    {"key_leak sick", WARNING("thread-local-leak"), .pools = "api-worker", "free_request_context"},
    {"key_leak pile-up", WARNING("thread-local-leak"), .pools = "api-worker", "pile up,free_request_context"},
    {"key_leak healthy", INFO("thread-local-leak"), .pools = "api-worker", "free_buffer"},
    {.sample = "awkward parked"},
    HEALTHY("tail_call_pool"),
    HEALTHY("tail_call_pool_no_plt"),
    {"tail_call_pool sick", RULE("pool-saturated", "warning", "likely"), .pools = "encoder"},
    HEALTHY("polling_pools"),
    {"polling_pools sick", RULE("pool-saturated", "warning", "likely"), .pools = "poller", "resize_image"},
    HEALTHY("standard_pools"),
    {.sample = "standard_pools idle"},
    {.sample = "standard_pools mailboxes"},
    {"standard_pools latch", STALLED, .pools = "order", .threads = 3},
    {"standard_pools semaphore", STALLED, .pools = "order", .threads = 3},
    {"standard_pools condition", STALLED, .pools = "order", .threads = 3},
    {"standard_pools shared-mutex", DEADLOCK, .threads = 2},
    {"standard_pools join", DEADLOCK, .threads = 2},
    {"standard_pools compute", RULE("pool-saturated", "warning", "likely"), .pools = "solver", .also = "cpu-starved", .alone = true},
    {.sample = "standard_pools_unoptimised mailboxes"},
    {"standard_pools_unoptimised condition", STALLED, .pools = "order", .threads = 3},
};
// clang-format on

int main(int, char **argv)
{
    return verdicts_run(verdicts, G_N_ELEMENTS(verdicts), NO_JDK, argv[1]);
}

/* The verdict on each sample with virtual threads. An argument, such as 'Pinned*', picks rows. */
#include "verdicts.h"

#define PINNED CRITICAL("carriers-pinned"), .pools = "ForkJoinPool*", .every_jdk = true

static const struct verdict table[] = {
    {.sample = "PinnedCarriers sick",
     PINNED,
     .until = 23,
     .words = "monitor,Session.refresh,48 virtual threads"},
    {.sample = "PinnedCarriers sick", .since = 24, .never = "ReentrantLock"},
    {.sample = "PinnedCarriers cycle",
     PINNED,
     .until = 23,
     .confidence = "proven",
     .words = "Session.query,lock-holder"},
    {.sample = "PinnedCarriers cycle", .since = 24},
    {.sample = "PinnedCarriers class-init",
     PINNED,
     .words = "class-init,Settings.<clinit>",
     .never = "ReentrantLock"},
    {.sample = "PinnedCarriers native-frame",
     PINNED,
     .words = "native-frame,auditCaller",
     .never = "ReentrantLock"},
    {.sample = "PinnedCarriers harmless", .every_jdk = true},
    HEALTHY("PinnedCarriers"),

    {.sample = "VirtualDeadlock sick", DEADLOCK, .threads = 2, .every_jdk = true},
    {.sample = "VirtualDeadlock monitors", DEADLOCK, .threads = 2, .every_jdk = true},
    {.sample = "VirtualDeadlock joins", DEADLOCK, .threads = 2, .every_jdk = true},
    {.sample = "VirtualCrowd VirtualDeadlock sick", DEADLOCK, .threads = 2},
    HEALTHY("VirtualDeadlock"),

    {.sample = "VirtualPermits sick", WARNING("resource-exhausted"), .threads = 4990},
    {.sample = "VirtualPermits healthy", .every_jdk = true, .never = "thread-explosion"},

    {.sample = "VirtualConnections sick",
     WARNING("resource-exhausted"),
     .threads = 2000,
     .words = "orders-db,VirtualConnections$Export.call",
     .every_jdk = true},
    {.sample = "VirtualConnections pinned",
     PINNED,
     .until = 23,
     .words = "orders-db,lookUpSynchronized"},
    HEALTHY("VirtualConnections"),

    {.sample = "PooledVirtualThreads sick",
     INFO("virtual-threads-pooled"),
     .pools = "email-sender"},
    {.sample = "PooledVirtualThreads starved", STARVED, .pools = "email-sender", .every_jdk = true},
    {.sample = "PooledVirtualThreads healthy", .never = "pools virtual threads"},

    {.sample = "VirtualThreadLocals sick",
     WARNING("virtual-thread-locals"),
     .pools = "client",
     .words = "VirtualThreadLocals.BUFFER"},
    {.sample = "VirtualThreadLocals inherited",
     WARNING("virtual-thread-locals"),
     .words = "VirtualThreadLocals.COPIED"},
    HEALTHY("VirtualThreadLocals"),

    {.sample = "VirtualTraffic sick", PINNED, .words = "VirtualTraffic.pinFor", .alone = true},
    {.sample = "VirtualTraffic spare", PINNED},
    {.sample = "VirtualTraffic healthy", .also = "cpu-starved", .every_jdk = true},
    {.sample = "VirtualTraffic contended",
     .also = "cpu-starved,pool-saturated,lock-convoy",
     .alone = true},

    {.sample = "BusyCarriers sick",
     .rule = "pool-saturated",
     .pools = "ForkJoinPool*",
     .words = "hashForever",
     .also = "cpu-starved",
     .every_jdk = true,
     .alone = true},
    {.sample = "BusyCarriers healthy", .also = "cpu-starved", .alone = true},
};

int main(int argc, char **argv)
{
    return verdicts_run(table, G_N_ELEMENTS(table), 21, argc > 1 ? argv[1] : nullptr);
}

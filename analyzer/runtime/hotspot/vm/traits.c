#include "runtime/hotspot/vm/traits.h"

#include <glib.h>
#include <string.h>

#define CONCURRENT "java.util.concurrent."
#define STAGE CONCURRENT "CompletableFuture$"

static const struct {
    enum trait trait;
    const char *name;
} known[] = {
    {IS_STRING, "java.lang.String"},
    {IS_CLASS, "java.lang.Class"},
    {IS_LOADER, "java.lang.ClassLoader"},
    {IS_MODULE, "java.lang.Module"},
    {IS_THREAD, "java.lang.Thread"},
    {IS_THREAD_GROUP, "java.lang.ThreadGroup"},
    {IS_VIRTUAL_THREAD, "java.lang.VirtualThread"},
    {IS_CONTINUATION, "java.lang.VirtualThread$VThreadContinuation"},
    {IS_THREAD_LOCAL, "java.lang.ThreadLocal"},
    {IS_THROWABLE, "java.lang.Throwable"},
    {IS_ENUM, "java.lang.Enum"},
    {IS_NUMBER, "java.lang.Number"},
    {IS_REFERENCE, "java.lang.ref.Reference"},
    {IS_BUFFER, "java.nio.Buffer"},
    {IS_COLLECTION, "java.util.AbstractCollection"},
    {IS_COLLECTION, "java.util.AbstractMap"},
    {IS_COLLECTION, "java.util.Hashtable"},
    {IS_HASH_MAP, "java.util.HashMap"},
    {IS_CONCURRENT_MAP, CONCURRENT "ConcurrentHashMap"},
    {IS_EXECUTOR_SERVICE, CONCURRENT "AbstractExecutorService"},
    {IS_EXECUTOR_SERVICE, CONCURRENT "ThreadPerTaskExecutor"},
    {IS_FUTURE_TASK, CONCURRENT "FutureTask"},
    {IS_FORK_JOIN_TASK, CONCURRENT "ForkJoinTask"},
    {IS_COUNTED_COMPLETER, CONCURRENT "CountedCompleter"},
    {IS_COMPLETABLE, CONCURRENT "CompletableFuture"},
    {IS_COMPLETION, STAGE "Completion"},
    {IS_SIGNALLER, STAGE "Signaller"},
    {IS_CO_COMPLETION, STAGE "CoCompletion"},
    {IS_EITHER_COMPLETION, STAGE "OrApply"},
    {IS_EITHER_COMPLETION, STAGE "OrAccept"},
    {IS_EITHER_COMPLETION, STAGE "OrRun"},
    {IS_EITHER_COMPLETION, STAGE "OrRelay"},
    {IS_EITHER_COMPLETION, STAGE "AnyOf"},
    {IS_ASYNC_START, STAGE "AsyncSupply"},
    {IS_ASYNC_START, STAGE "AsyncRun"},
    {IS_CANCELLER, STAGE "Canceller"},
    {IS_SYNCHRONIZER, CONCURRENT "locks.AbstractOwnableSynchronizer"},
    {IS_CONDITION, CONCURRENT "locks.AbstractQueuedSynchronizer$ConditionObject"},
    {IS_CONDITION, CONCURRENT "locks.AbstractQueuedLongSynchronizer$ConditionObject"},
    {IS_LATCH, CONCURRENT "CountDownLatch$Sync"},
    {IS_SEMAPHORE, CONCURRENT "Semaphore$Sync"},
    {IS_READ_WRITE_LOCK, CONCURRENT "locks.ReentrantReadWriteLock$Sync"},
    {IS_READ_HOLD, CONCURRENT "locks.ReentrantReadWriteLock$Sync$HoldCounter"},
    {IS_BARRIER, CONCURRENT "CyclicBarrier"},
    {IS_QUEUEING_FUTURE, CONCURRENT "ExecutorCompletionService$QueueingFuture"},
};

uint64_t traits_of(const char *name)
{
    if (strstr(name, "$$Lambda"))
        return TRAIT(IS_LAMBDA);
    if (!g_str_has_prefix(name, "java."))
        return 0;
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++)
        if (strcmp(name, known[i].name) == 0)
            return TRAIT(known[i].trait);
    return 0;
}

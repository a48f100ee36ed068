/* The classes of the JDK whose meaning the reader knows. */
#pragma once

#include <stdint.h>

enum trait {
    IS_STRING,
    IS_CLASS,
    IS_LOADER,
    IS_MODULE,
    IS_THREAD,
    IS_THREAD_GROUP,
    IS_VIRTUAL_THREAD,
    IS_CONTINUATION,
    IS_THREAD_LOCAL,
    IS_THROWABLE,
    IS_ENUM,
    IS_NUMBER,
    IS_REFERENCE,
    IS_BUFFER,
    IS_COLLECTION,
    IS_HASH_MAP,
    IS_CONCURRENT_MAP,
    IS_EXECUTOR_SERVICE,
    IS_FUTURE_TASK,
    IS_FORK_JOIN_TASK,
    IS_COUNTED_COMPLETER,
    IS_COMPLETABLE,
    IS_COMPLETION,
    IS_SIGNALLER,
    IS_CO_COMPLETION,
    IS_EITHER_COMPLETION,
    IS_ASYNC_START,
    IS_CANCELLER,
    IS_SYNCHRONIZER,
    IS_CONDITION,
    IS_LATCH,
    IS_SEMAPHORE,
    IS_READ_WRITE_LOCK,
    IS_READ_HOLD,
    IS_BARRIER,
    IS_QUEUEING_FUTURE,
    IS_LAMBDA,
};

#define TRAIT(trait) (UINT64_C(1) << (trait))

/** The traits that the class called @name has by itself. */
uint64_t traits_of(const char *name);

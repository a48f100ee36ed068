/* Exceptions that lie in futures. A future that nothing refers to any more has still failed. */
#pragma once

#include "runtime/hotspot/reading.h"

/** Whether an instance of @klass can hold the exception of a task. */
bool failure_can_lie_in(const struct klass *klass);

struct failure {
    oop exception; /* 0 if there is none */
    struct failed_task task;
};

struct failure failure_in(const struct reading *reading, oop object);

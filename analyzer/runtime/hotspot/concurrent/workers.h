/* From a thread to the executor that it works for. */
#pragma once

#include "runtime/hotspot/concurrent/survey.h"

struct worker {
    const struct worker_entry *entry; /* NULL if the thread is no worker */
    oop object;
    oop pool;
};

struct worker worker_find(const struct survey *survey, struct java_thread *thread);

/* From a thread to the executor that it works for. */
#pragma once

#include "runtime/hotspot/concurrent/survey.h"

struct worker worker_find(const struct survey *survey, struct java_thread *thread);

/** For survey_prefetch(), ahead of worker_find(). */
remote_addr worker_location(const struct survey *survey, struct java_thread *thread);

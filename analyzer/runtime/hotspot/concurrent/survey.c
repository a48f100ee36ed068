#include "runtime/hotspot/concurrent/survey.h"

enum {
    PREFETCH_THREADS = 256,
};

void survey_prefetch(const struct survey *survey, unsigned index, thread_locator locate)
{
    if (index % PREFETCH_THREADS || index >= survey->reading->platform_count)
        return;
    remote_addr addresses[PREFETCH_THREADS];
    unsigned count = MIN(survey->reading->platform_count - index, PREFETCH_THREADS);
    for (unsigned i = 0; i < count; i++)
        addresses[i] = locate(survey, reading_thread(survey->reading, index + i));
    heap_prefetch(survey->heap, addresses, count, sizeof *addresses);
}

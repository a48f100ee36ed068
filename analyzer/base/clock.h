/* Monotonic time, in nanoseconds throughout. */
#pragma once

#include <glib.h>
#include <stdint.h>
#include <time.h>

constexpr int64_t NS_PER_US = 1'000;
constexpr int64_t NS_PER_MS = 1'000'000;
constexpr int64_t NS_PER_S = 1'000'000'000;

static inline int64_t clock_now_ns(void)
{
    return g_get_monotonic_time() * NS_PER_US;
}

/** The CPU time that this process has used. */
static inline int64_t clock_cpu_ns(void)
{
    struct timespec time;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
    return time.tv_sec * NS_PER_S + time.tv_nsec;
}

static inline void clock_sleep_until(int64_t deadline_ns)
{
    int64_t left_ns = deadline_ns - clock_now_ns();
    if (left_ns > 0)
        g_usleep((gulong)((left_ns + NS_PER_US - 1) / NS_PER_US));
}

static inline double seconds_of(int64_t ns)
{
    return (double)ns / (double)NS_PER_S;
}

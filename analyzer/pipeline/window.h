/* How long `check` samples. */
#pragma once

#include "base/clock.h"
#include "pipeline/session.h"

constexpr int64_t WINDOW_USUAL_NS = NS_PER_S;
constexpr int64_t WINDOW_LONGEST_NS = 10 * NS_PER_S;

struct window {
    int64_t length_ns;   /* UNKNOWN for the usual second, and longer while a pool is suspect */
    int64_t interval_ns; /* UNKNOWN for one that suits the length */
};

/** A session that is being sampled through a window. */
struct watched {
    struct session *session;
    const struct diagnosis *latest; /* nullptr before the first sample */
    GError *error;                  /* that ended the sampling; the caller frees it */
    bool done;
};

/** Samples each of @watched until its window or its file ends. @progress may be nullptr. */
void window_run(struct window window, struct watched *watched, size_t count,
                void (*progress)(const char *what, double share));

/** The verdict of one that window_run() has finished. @pid is 0 for a file. */
struct verdict *window_verdict(const struct watched *watched, int pid);

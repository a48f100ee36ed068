/* Reads a source into a history, on a thread of its own. */
#pragma once

#include "pipeline/session.h"
#include "tui/feed/history.h"

enum feed_state {
    FEED_RUNNING,
    FEED_ENDED,  /* a file has no more samples */
    FEED_EXITED, /* the process has gone */
    FEED_FAILED,
};

/** What the sampler shares. Read it only between sampler_lock() and sampler_unlock(). */
struct feed {
    struct history *history;
    enum feed_state state;
    enum source_kind kind;
    GError *error;            /* why the latest sample failed; or nullptr */
    int64_t reading_since_ns; /* 0 between samples */
    char *work;               /* the long work that it is at; or nullptr */
    double share_done;        /* of that work; negative if unknown */
};

/** @changed is called from the sampler's thread when there is something new to show. */
struct sampler *sampler_start(char *const *sources, const struct session_setup *setup,
                              int64_t interval_ns, void (*changed)(void));
/** Frees it, unless it is in the middle of a slow read: that is left to end with the process. */
void sampler_end(struct sampler *sampler);

struct feed *sampler_lock(struct sampler *sampler);
void sampler_unlock(struct sampler *sampler);

/** Whether no live process is being read. None will be from now on, until @held is false again. */
bool sampler_hold(struct sampler *sampler, bool held);

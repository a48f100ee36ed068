/* Keeps checking live processes, and tells when findings start and end. */
#pragma once

#include <stdio.h>

#include "base/error.h"
#include "model/event.h"
#include "pipeline/session.h"

/** All of it outlives the monitor. */
struct monitor_setup {
    const struct session_setup *session;
    bool all;                      /* follow every candidate, as processes come and go */
    int64_t interval_ns;           /* UNKNOWN for one that keeps the cost low */
    const char *capture_directory; /* or nullptr */
    uint64_t capture_limit_bytes;
    void (*on_event)(const struct event *event, void *context);
    void *context;
    void (*warn)(const char *message);
};

struct monitor *monitor_new(const struct monitor_setup *setup, GError **error);
/** Keeps the captures that are in progress. */
void monitor_free(struct monitor *monitor);
typedef struct monitor Monitor;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Monitor, monitor_free)

/** Fails unless @pid can be opened now. */
bool monitor_follow(struct monitor *monitor, int pid, GError **error);

/** Samples each process once. Returns the time from the start of this round to that of the next. */
int64_t monitor_round(struct monitor *monitor);

/** Whether all the processes that it was told to follow have exited. */
bool monitor_is_done(const struct monitor *monitor);

/** Writes the metrics of the last round. */
void monitor_write_metrics(const struct monitor *monitor, FILE *out);

/* One process's findings from verdict to verdict: each starts once and ends once. */
#pragma once

#include "model/event.h"

/** Gets an event with its kind, episode, duration and reason, and may number it. */
typedef void alert_handler(struct event *event, void *context);

struct alerts *alerts_new(alert_handler *handler, void *context);
void alerts_free(struct alerts *alerts);
typedef struct alerts Alerts;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Alerts, alerts_free)

/** @verdict may come from another session than the last did. @now_ns is on any steady clock. */
void alerts_update(struct alerts *alerts, const struct verdict *verdict, int64_t now_ns);

/** Whether @verdict has every finding that has started and not ended. */
bool alerts_all_in(struct alerts *alerts, const struct verdict *verdict);

/** Ends at once those that are not of @diagnosis, or all if it is nullptr. */
void alerts_end_others(struct alerts *alerts, const struct diagnosis *diagnosis,
                       const char *reason);

/** Adds those that have started and not ended to @verdict. */
void alerts_report(const struct alerts *alerts, struct verdict *verdict);

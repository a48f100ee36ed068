/* The dashboard. */
#pragma once

#include "pipeline/session.h"

/**
 * Shows @sources (as for session_open(); empty for the process picker) until the user quits. A live
 * process is sampled every @interval_ns. Fails if there is no terminal or no first sample.
 *
 * Quitting does not wait for a slow sample, so what @setup points at must last until the exit.
 */
bool tui_run(char *const *sources, const struct session_setup *setup, int64_t interval_ns,
             GError **error);

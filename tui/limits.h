/* Bounds on what the dashboard keeps and lists. docs/dashboard.md explains them. */
#pragma once

enum {
    // Small, because inside a container this memory counts against the target's own limit.
    MAX_HISTORY_BYTES = 48 << 20,
    MAX_TRACE_BYTES = 16 << 20,
    MAX_HISTORY_SAMPLES = 3600,
    MAX_LISTED_VIRTUAL_THREADS = 2000,
    MAX_QUERY_BYTES = 1024,
    MAX_VIEW_DEPTH = 64,
};

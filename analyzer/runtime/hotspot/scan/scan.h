/* --scan-heap: what no thread leads to, which is pools without workers and failed tasks. */
#pragma once

#include "runtime/hotspot/concurrent/survey.h"

/** Keeps what a scan found, for the samples that follow it closely. */
struct scan *scan_new(void);
void scan_free(struct scan *scan);

/** Adds to a survey whose executors have been read. What it had to leave out becomes a note. */
void scan_heap(struct scan *scan, struct survey *survey);

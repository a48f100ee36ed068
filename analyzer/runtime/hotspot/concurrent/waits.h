/* What each thread waits for, and who could end that wait. */
#pragma once

#include "runtime/hotspot/concurrent/survey.h"

/**
 * Without a plan to diagnose, only locks are read. Returns whether the heap could be read; if not,
 * the snapshot has no waits.
 */
bool waits_read(struct survey *survey);

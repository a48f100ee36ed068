/* Each thread's thread-locals, by key and type. */
#pragma once

#include "runtime/hotspot/concurrent/survey.h"

/** What lasts from one sample to the next. */
struct locals *locals_new(void);
void locals_free(struct locals *locals);

/** Returns whether the heap could be read. If not, no thread has locals. */
bool locals_read(struct locals *locals, const struct survey *survey);

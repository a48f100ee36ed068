/* A pool's name from a thread's. */
#pragma once

#include "model/catalog.h"

/**
 * Sets @stem to @name without its thread number, and returns whether that number was at the end.
 * @entry is the catalogue's for the name, or nullptr.
 */
bool stem_of(GString *stem, const char *name, const struct thread_entry *entry);

/** Sets @origin to @name with each number as N. */
void origin_of(GString *origin, const char *name);

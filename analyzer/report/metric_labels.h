/* Label values that are few, and the same after a restart. */
#pragma once

#include "model/diagnosis.h"

/** Appends @name with each hash, pid and long counter as "N". A port stays if it is a @server's. */
void label_append_stable(GString *out, const char *name, bool server);

/** The label (char *) of each pool, by pool. Several can share one. @arena owns it all. */
GHashTable *labels_of_pools(struct arena *arena, const struct diagnosis *diagnosis);

/** For a process's main class or executable, or nullptr. The caller frees it. */
char *label_of_program(const char *program);

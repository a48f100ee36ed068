/* What a stack, and the thread that has it, is doing. */
#pragma once

#include "model/diagnosis.h"

struct classifier *classifier_new(const struct catalog *catalog);
void classifier_free(struct classifier *classifier);

/** Fills in each member's thread, traits and activity. The classifier owns the traits. */
void classify_members(struct classifier *classifier, struct diagnosis *diagnosis);

/** catalog_thread() for an interned name, looked up only once. */
const struct thread_entry *classify_name(struct classifier *classifier, const char *name);

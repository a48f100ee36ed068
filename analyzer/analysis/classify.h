/* What a stack, and the thread that has it, is doing. */
#pragma once

#include "model/diagnosis.h"

struct classifier *classifier_new(const struct catalog *catalog);
void classifier_free(struct classifier *classifier);

/** Fills in each member's thread, traits and activity. The classifier owns the traits. */
void classify_members(struct classifier *classifier, struct diagnosis *diagnosis);

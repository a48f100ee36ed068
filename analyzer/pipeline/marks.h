/*
 * A mark is a digest of the rules and of what they found in one sample. A recording keeps each
 * sample's, so that a replay under the same rules can hurry through the stretches in which nothing
 * changed. Under other rules no mark matches, and every sample is judged.
 */
#pragma once

#include "pipeline/session.h"

/** Never 0, and the same in every run. */
uint32_t mark_of(const struct diagnosis *diagnosis, const struct session_setup *setup);

/** How long before a sample the rules can have started to count towards its findings. */
int64_t marks_lead_ns(const struct session_setup *setup);

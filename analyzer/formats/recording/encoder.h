/* Turns each snapshot into bytes that say how it differs from the one before. */
#pragma once

#include "model/snapshot.h"

struct encoder *encoder_new(void);
void encoder_free(struct encoder *encoder);

/**
 * Appends to @definitions the texts, frames and stacks that are new, and to @changes the rest. All
 * snapshots must have the same names, which must last until the final call.
 */
void encoder_add(struct encoder *encoder, const struct snapshot *snapshot, GString *definitions,
                 GString *changes);

/** The next changes will be from a blank snapshot. What has been defined stays so. */
void encoder_restart(struct encoder *encoder);

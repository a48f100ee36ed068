/* A core file as a target. */
#pragma once

#include "base/input.h"
#include "target/target.h"

/**
 * Nothing of @input may have been consumed, and it is not needed after the call. Files are looked
 * for under @sysroot, or / if that is nullptr. @progress may be nullptr.
 */
struct target *target_open_core(struct input *input, const char *sysroot,
                                void (*progress)(const char *what, double share), GError **error);

/** The name of the signal that ended the process, and in @tid its thread; otherwise nullptr. */
const char *target_fatal_signal(const struct target *target, int *tid);

/** Why a core holds less than the process did, as a sentence; otherwise nullptr. */
const char *target_incomplete(const struct target *target);

/**
 * Once a read has failed for want of a file: a sentence for each file that is missing or does not
 * match. They are safe to print. The caller frees the array, and not the sentences.
 */
GPtrArray *target_notes(struct target *target);

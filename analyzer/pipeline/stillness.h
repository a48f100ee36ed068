/* Each thread's CPU time, and whether it ran while a sample was read: what a proof rests on. */
#pragma once

#include "model/snapshot.h"
#include "target/target.h"

struct stillness *stillness_new(struct target *target);
void stillness_free(struct stillness *stillness);

/** Call just before a sample is read. */
void stillness_begin(struct stillness *stillness);

/**
 * Call just after. Sets `still`, and with @times each thread's CPU times. Returns whether threads
 * that may be on a cycle could not be shown to be still, so that another read could prove more.
 */
bool stillness_end(struct stillness *stillness, struct snapshot *snapshot, bool times);

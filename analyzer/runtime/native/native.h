/* Reads any process as machine code, live or in a core. docs/native.md describes how. */
#pragma once

#include "model/catalog.h"
#include "target/target.h"

/**
 * The arguments must outlive the result. A target whose memory is denied opens too: its samples
 * hold what /proc shows to everyone, and say why they are incomplete.
 */
struct native *native_open(struct target *target, const struct catalog *catalog,
                           struct names *names);
void native_free(struct native *native);
typedef struct native Native;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Native, native_free)

/** Ends each stack, as complete, at code that was made at run time: another reader knows that. */
void native_stop_at_generated_code(struct native *native);

/** The caller frees the result. Each thread's CPU times and `still` are filled in. */
struct snapshot *native_sample(struct native *native, const struct plan *plan, GError **error);

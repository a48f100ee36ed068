/* Saves samples in a recording, which every command reads as a source. */
#pragma once

#include "base/error.h"
#include "model/diagnosis.h"

struct recorder;

/** Creates @path for its owner alone, and fails if it exists. "-" is standard output. */
struct recorder *recorder_open(const char *path, GError **error);
/** Removes a file that got no sample. */
void recorder_free(struct recorder *recorder);
typedef struct recorder Recorder;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recorder, recorder_free)

/**
 * Samples come oldest first and from one session, which must last until the final call; each can
 * end after its own. A failure leaves those before it readable, and every later call fails too.
 */
bool recorder_add(struct recorder *recorder, const struct snapshot *snapshot, GError **error);

/** The same, with the mark that lets a replay be quick. No sample may be left out. */
bool recorder_add_judged(struct recorder *recorder, const struct diagnosis *diagnosis,
                         GError **error);

/** Waits until the samples are on the disk. */
bool recorder_finish(struct recorder *recorder, GError **error);

uint64_t recorder_bytes(const struct recorder *recorder);

/* The samples of a recording, as far as they are whole. */
#pragma once

#include "base/input.h"
#include "model/snapshot.h"

/** Takes @input, also on failure. It must be at the start of a FILE_RECORDING. */
struct recording_reader *recording_reader_new(struct input *input, struct names *names,
                                              GError **error);
void recording_reader_free(struct recording_reader *reader);

/**
 * Sets @snapshot, which the caller frees, or NULL after the last one. That one says so if the file
 * is cut off or damaged behind it.
 */
bool recording_reader_next(struct recording_reader *reader, struct snapshot **snapshot,
                           GError **error);

/** As input_share_read(). */
double recording_reader_share_read(const struct recording_reader *reader);

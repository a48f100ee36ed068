/* The samples of a recording, as far as they are whole. */
#pragma once

#include "base/input.h"
#include "model/snapshot.h"

/** Takes @input, also on failure. It must be at the start of a FILE_RECORDING. */
struct recording_reader *recording_reader_new(struct input *input, struct names *names,
                                              GError **error);
void recording_reader_free(struct recording_reader *reader);

/**
 * Sets @snapshot, which the caller frees, or nullptr after the last one. That one says so if the
 * file is cut off or damaged behind it.
 */
bool recording_reader_next(struct recording_reader *reader, struct snapshot **snapshot,
                           GError **error);

struct skim {
    unsigned samples; /* that were passed over */
    bool unchanged;   /* the next one has the same mark, and is not the last */
};

/**
 * Passes over samples that have @mark, or over any if that is 0. It leaves those within @lead_ns of
 * another mark or of the end, and now and then one more. With UNKNOWN it passes over none.
 */
struct skim recording_reader_skim(struct recording_reader *reader, uint32_t mark, int64_t lead_ns);

/** As input_share_read(). */
double recording_reader_share_read(const struct recording_reader *reader);

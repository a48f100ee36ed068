/* The bytes of a recording, sample by sample. */
#pragma once

#include "model/snapshot.h"

struct recording_writer *recording_writer_new(void);
void recording_writer_free(struct recording_writer *writer);

/**
 * What to append for @snapshot, with the file's header before the first. Valid until the next call.
 * All snapshots must have the same names, which must last until the final call. @mark is for
 * recording_reader_skim(), or 0.
 */
const GString *recording_writer_add(struct recording_writer *writer,
                                    const struct snapshot *snapshot, uint32_t mark);

/** The same for a sample that is already encoded. */
const GString *recording_writer_frame(struct recording_writer *writer, const GString *sample);

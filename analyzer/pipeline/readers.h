/* Chooses the runtime's reader for a target. */
#pragma once

#include "pipeline/source.h"

/** @target and @setup must outlive the result. */
struct reader *reader_open(struct target *target, const struct source_setup *setup, GError **error);
void reader_free(struct reader *reader);

/** Chooses again, between samples: a launcher execs its service, and a runtime takes time to load.
 */
void reader_follow(struct reader *reader);

struct snapshot *reader_sample(struct reader *reader, const struct plan *plan, GError **error);

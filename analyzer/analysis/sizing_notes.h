/* What a piece of sizing advice assumed, and what else its reader should know. */
#pragma once

#include "analysis/workload.h"

/** Sentences, which @arena owns. */
GPtrArray *sizing_notes(struct arena *arena, const struct sizing *sizing,
                        const struct workload *load);

/* A made-up service, recorded once a second from 14:00:00 UTC, so that its screens never vary. */
#pragma once

#include "support/test.h"

struct scene {
    const char *file; // Its name in the scratch directory.
    unsigned samples;
    unsigned starved_from; // The samples, from 1, in which order-worker is starved.
    unsigned starved_to;
    unsigned spare_pools; // Of ten idle workers each.
    const char *marking;  // Put into every name, type and frame; or nullptr.
};

/** Healthy for five samples, then starved for seven. */
#define INCIDENT(name) ((struct scene){name, .samples = 12, .starved_from = 6, .starved_to = 12})

/** Writes the recording, and returns its path. */
const char *scene_record(struct scene scene);

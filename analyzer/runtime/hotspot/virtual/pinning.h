/* Why a virtual thread that waits keeps its carrier. */
#pragma once

#include "runtime/hotspot/virtual/states.h"

struct pinning {
    enum pin pin;
    const struct frame *frame;
};

/** Of the virtual thread on @carrier. PIN_NONE if it computes, or is about to leave. */
struct pinning pinning_of(const struct reading *reading, const struct java_thread *carrier,
                          enum standing standing, bool monitors_pin);

/* What VirtualThread.state means. Its numbers change between updates, so the JVM is asked. */
#pragma once

#include "runtime/hotspot/reading.h"

enum standing {
    STANDING_MOUNTED, /* or on its way on or off a carrier */
    STANDING_ABSENT,  /* not yet started, or ended */
    STANDING_QUEUED,
    STANDING_PARKED,
    STANDING_PINNED,
    STANDING_BLOCKED,
    STANDING_IN_WAIT,
};

struct virtual_state {
    enum standing standing;
    bool timed;
};

enum {
    STATE_NUMBERS = 128,
};

struct virtual_states {
    struct virtual_state by_number[STATE_NUMBERS];
    bool monitors_pin;
};

/** False if @virtual_thread, the class, lacks the constants that every known JDK has. */
bool states_read(struct virtual_states *states, struct heap *heap, struct klass *virtual_thread);

struct virtual_state state_of(const struct virtual_states *states, struct heap *heap, oop thread);

/* What `watch` tells of. */
#pragma once

#include "model/verdict.h"

enum event_kind {
    EVENT_START,
    EVENT_ESCALATE, /* a finding that has started became more severe */
    EVENT_END,
    EVENT_UNREADABLE,
    EVENT_READABLE,
};

struct event {
    enum event_kind kind;
    int64_t wall_time_ns;
    int pid;
    const char *program;           /* or nullptr */
    const struct episode *episode; /* nullptr for an event of the whole process */
    unsigned number;               /* the same in all the events of one finding */
    enum severity worst_before;    /* of that finding, before this event */
    int64_t lasted_ns;             /* from when the finding first held to when it last did */
    const char *reason;            /* why it ended, or cannot be read; or nullptr */
    const char *capture;           /* the path of the finding's recording; or nullptr */
};

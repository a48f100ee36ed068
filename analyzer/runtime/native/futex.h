/* Tells what a futex wait is for, from how glibc, musl and libstdc++ lay their objects out. */
#pragma once

#include "runtime/native/reading.h"

/** What the frames of a stack say of its wait. */
struct wait_hint {
    const char *primitive; /* the C library's function, as in "pthread_cond_wait"; or "" */
    enum wait_kind kind;   /* by the catalogue; WAIT_SIGNAL where that is silent */
    const char *type;      /* the function that the catalogue knows; or nullptr */
    bool takes_reply;      /* a job receives from a channel, which is then its future */
};

struct futex_wait {
    enum wait_kind kind;
    const char *type;
    remote_addr object; /* the same for all who wait for one thing */
    int owner;          /* by the target's own numbering; 0 if it is not recorded */
    bool owner_is_ours; /* the object is surely this process's alone, and of that type */
};

/** Whether @call waits on a futex. One that was restarted after a stop is told by its arguments. */
bool futex_is_wait(const struct call *call);

struct futex_wait futex_decode(struct memory *memory, struct target *target,
                               const struct call *call, const struct wait_hint *hint);

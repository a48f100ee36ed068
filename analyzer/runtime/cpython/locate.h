/* Finds the interpreter in a process, and tells which build it is. */
#pragma once

#include "runtime/cpython/layout.h"

struct location {
    remote_addr runtime; /* _PyRuntime; 0 in a version that is too old to have it */
    uint64_t version;    /* as sys.hexversion; 0 if unknown */
};

/** Whether the target has CPython in it. */
bool locate_python(struct target *target, struct location *location);

/** Fills in @layout and the version. Fails with ERROR_UNSUPPORTED. */
bool locate_layout(struct target *target, struct location *location, struct layout *layout,
                   GError **error);

/** As in "3.13.0rc1". The caller frees it. */
char *version_text(uint64_t version);

/* Reads CPython, live or in a core, without stopping it. docs/python.md describes how. */
#pragma once

#include "model/catalog.h"
#include "target/target.h"

/** Whether the target's program, or a libpython that it has loaded, is CPython of any version. */
bool cpython_detect(struct target *target);

/**
 * The arguments must outlive the result. Fails with ERROR_UNSUPPORTED where the interpreter is of
 * an unknown build or does not run, and the machine code's stacks are the most there is to have.
 */
struct cpython *cpython_open(struct target *target, const struct catalog *catalog,
                             struct names *names, GError **error);
void cpython_free(struct cpython *cpython);
typedef struct cpython Cpython;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cpython, cpython_free)

/** The caller frees the result. Each thread's CPU times are filled in. */
struct snapshot *cpython_sample(struct cpython *cpython, const struct plan *plan, GError **error);

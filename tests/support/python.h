/* The Python interpreters under test, and scripts on them. */
#pragma once

#include "support/run.h"

/** The distribution's, for which it packages the libraries that some samples need. */
#define SYSTEM_PYTHON "/usr/bin/python3"

/** The executables that POOLSCOPE_PYTHONS lists with colons, or else SYSTEM_PYTHON. */
GPtrArray *pythons(void);

/** The path of samples/python/NAME.py or tests/programs/python/NAME.py. The caller frees it. */
char *python_script(const char *name);

/**
 * Starts "NAME [ARGUMENT...]" and waits for its "ready". @pid, which may be nullptr, is set to the
 * process to look at: the one named on that line, or else the script's own.
 */
struct program *python_start(const char *python, const char *command, int *pid);

/** Runs an array of tests once for each interpreter, whose path is each test's *state. */
#define run_on_each_python(tests) pythons_run_tests(tests, G_N_ELEMENTS(tests))
int pythons_run_tests(const struct CMUnitTest *tests, size_t count);

/* The JDKs under test, and Java programs on them. */
#pragma once

#include "support/run.h"

struct jdk {
    char *home;    // Its tools are in HOME/bin.
    char *version; // "1.8.0_412", "17.0.15"
    int feature;   // 8, 17
};

/** The JDKs whose homes POOLSCOPE_JDKS lists with colons, or else the one on PATH. */
GPtrArray *jdks(void);

/** The first JDK of POOLSCOPE_JDKS that is at least @feature. Skips the test if there is none. */
const struct jdk *jdk_at_least(int feature);

/** Starts "[JVM OPTION...] CLASS [ARGUMENT...]", a sample or test program, without waiting. */
struct program *java_spawn(const struct jdk *jdk, const char *format, ...) G_GNUC_PRINTF(2, 3);

/** The same, but returns once the program has printed "ready". */
#define java_start(jdk, ...) program_await_ready(java_spawn(jdk, __VA_ARGS__))

/** Runs an array of tests once for each JDK from @since on, which is each test's *state. */
#define run_on_each_jdk(tests, since) jdks_run_tests(tests, G_N_ELEMENTS(tests), since)
int jdks_run_tests(const struct CMUnitTest *tests, size_t count, int since);

/* Tables of samples and the verdict that `poolscope check` owes each. */
#pragma once

#include "support/java.h"

/** Lists are separated by commas. nullptr stands for what the interface leaves open. */
struct verdict {
    const char *sample;   // "[JVM OPTION...] CLASS MODE"
    const char *rule;     // nullptr: it is healthy, so nothing is above info.
    const char *severity; // nullptr: a warning or critical.
    const char *confidence;
    const char *pools; // Globs: each of the finding's pools matches one, and each matches a pool.
    const char *words; // What the finding's summary and evidence must say.
    const char *never; // What the report must not say.
    const char *also;  // Other rules that may fire above info.
    int findings;      // Of this rule, if not one.
    int threads;       // The finding's thread_count.
    int since;         // The first JDK that can run it.
    int until;         // The last JDK on which the row holds, if there is one.
    bool every_jdk;    // Otherwise only the first JDK under test that can run it.
    bool every_python; // Otherwise only the system's, which has the libraries.
    bool alone;        // It computes, and would disturb the samples beside it.
    void (*inspect)(json_t *report);
};

#define RULE(id, level, trust) .rule = (id), .severity = (level), .confidence = (trust)
#define STARVED RULE("pool-starved", "critical", "proven")
#define STALLED RULE("pool-starved", "warning", "likely"), .never = "will not recover"
#define DEADLOCK RULE("deadlock", "critical", "proven")
#define WARNING(id) .rule = (id), .severity = "warning"
#define CRITICAL(id) .rule = (id), .severity = "critical"
#define INFO(id) .rule = (id), .severity = "info"
#define HEALTHY(class) {.sample = class " healthy"}

/** Planted in the request state of the samples that leak it. */
#define SECRET "s3cr3t"

/** As @since: the samples are programs of build/programs. */
#define NO_JDK 0
/** As @since: they are scripts of samples/python. */
#define ON_PYTHON (-1)

/** Tests the table, several samples at a time. @filter is a glob on the samples, or nullptr. */
int verdicts_run(const struct verdict *table, size_t count, int since, const char *filter);

/** The pool of @report whose name matches @glob. The test fails unless there is exactly one. */
json_t *verdict_pool(json_t *report, const char *glob);

/** That pool, which must be a ThreadPoolExecutor with all its @workers busy, completing nothing. */
json_t *verdict_stuck_executor(json_t *report, const char *glob, int workers, int queued);

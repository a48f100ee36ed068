/* What the tests of native processes share. */
#pragma once

#include "support/run.h"

#define PROGRAMS BUILD_DIR "/programs/"

/** Runs @script, which must succeed, with sh in the scratch directory. Write \$ for a dollar. */
void run_in_scratch(const char *script);

/** Skips the test unless the kernel writes cores there. */
void require_cores_in_working_directory(void);

/** Waits until no thread of @pid is on a CPU or ready to be. */
void await_rest(int pid);

/** A field of /proc/PID/status, such as "RssAnon:". */
int64_t status_number(int pid, const char *key);

/** The stack of the thread called @name, in the output of `stacks --format json`. */
json_t *stack_named(const struct run *run, const char *name);

/** A stack's functions, innermost first, each between spaces. The caller frees it. */
char *functions_of(json_t *stack);

/** Fails unless @run, of `stacks --format json` on stack_shapes, has each thread's whole stack. */
void assert_shapes_unwound(const struct run *run);

/** Builds a file of the source tree with @compiler, a command line. Returns the program's path. */
const char *compile(const char *compiler, const char *source, const char *name);

/** Fails unless the first finding of @run, of `check --format json`, is a proven deadlock. */
void assert_deadlock(const struct run *run);

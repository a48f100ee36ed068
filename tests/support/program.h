/* Programs for poolscope to look at. Each may be traced by its user, and dies with the test.
 * Command lines are split as a shell would split them, but nothing is expanded. */
#pragma once

#include "support/test.h"

typedef struct program {
    int pid;
    int input;  // A pipe to its stdin.
    int output; // A pipe from its stdout, read only by program_await_line().
    char *command;
    GString *line;
} Program;

/** Starts any command, without waiting for it. Its stderr is the test's. */
struct program *program_spawn(const char *format, ...) G_GNUC_PRINTF(1, 2);

/** Starts a program of samples/native or tests/programs/native, and waits for its "ready". */
struct program *native_start(const char *format, ...) G_GNUC_PRINTF(1, 2);

/** Reads on to a line that starts with @prefix. Returns the rest of it, valid until the next call.
 */
const char *program_await_line(struct program *program, const char *prefix);

/** Waits for its "ready" line, and returns @program. */
struct program *program_await_ready(struct program *program);

void program_send_line(struct program *program, const char *line);

/** The state letter of /proc/PID/stat, such as 'S', 'T' or 'Z'. */
char program_state(const struct program *program);

/** Kills, reaps and frees it. */
void program_stop(struct program *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, program_stop)

/** A teardown that stops what a failed test left running. */
int programs_stop_all(void **state);
#define live_test(function) cmocka_unit_test_teardown(function, programs_stop_all)

/** Splits a command line behind the launcher that makes it traceable. The caller frees it. */
char **traceable_argv(const char *command);

/* Runs the built poolscope, or another command, and keeps what it wrote. */
#pragma once

#include "support/program.h"

#include <jansson.h>

#define POOLSCOPE BUILD_DIR "/poolscope"

struct run_options {
    const char *command;    // What takes the arguments; poolscope if nullptr.
    const char *input_path; // The file on stdin; /dev/null if nullptr.
    bool refuse_perf;       // perf_event_open fails with EPERM, as it does in most containers.
};

typedef struct run {
    char *command;
    int pid;
    int out_fd, err_fd;
    // The rest is set by run_finish().
    int status; // The exit status, or 128 plus the signal.
    char *out, *err;
    size_t out_length;
    json_t *json; // nullptr unless stdout is one JSON value.
} Run;

/** Starts a run, so that several can overlap or the test can act meanwhile. */
struct run *run_start(struct run_options options, const char *format, ...) G_GNUC_PRINTF(2, 3);

/** Waits for the end of @run, and returns it. */
struct run *run_finish(struct run *run);

void run_free(struct run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)

#define run_with(options, ...) run_finish(run_start(options, __VA_ARGS__))
#define run_poolscope(...) run_with((struct run_options){}, __VA_ARGS__)
#define run_command(...) run_with((struct run_options){.command = ""}, __VA_ARGS__)

/** What a run has written to stdout so far. The caller frees it. */
char *run_output_so_far(const struct run *run);

/** Fails with the command and all its output unless it ended with that status. */
#define assert_status(run, expected) run_check_status(run, expected, __FILE__, __LINE__)
void run_check_status(const struct run *run, int expected, const char *file, int line);

/** The value at a dotted @path such as "pools.0.name". The test fails if there is none. */
json_t *json_at(json_t *root, const char *path);
const char *json_text_at(json_t *root, const char *path);
json_int_t json_integer_at(json_t *root, const char *path);

/** The first object of @array whose @key is the string @value, or nullptr. */
json_t *json_find(json_t *array, const char *key, const char *value);

#include "support/program.h"

#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static GSList *running;

char **traceable_argv(const char *command)
{
    g_autofree char *line = g_strdup_printf("'%s/programs/traceable' %s", BUILD_DIR, command);
    char **argv = nullptr;
    if (!g_shell_parse_argv(line, nullptr, &argv, nullptr))
        fail_msg("cannot split the command line: %s", command);
    return argv;
}

struct program *program_spawn(const char *format, ...)
{
    struct program *program = g_new0(struct program, 1);
    FORMAT_ARGUMENTS(program->command, format);
    program->line = g_string_new(nullptr);
    g_auto(GStrv) argv = traceable_argv(program->command);
    GError *error = nullptr;
    if (!g_spawn_async_with_pipes(nullptr, argv, nullptr, G_SPAWN_DO_NOT_REAP_CHILD, nullptr,
                                  nullptr, &program->pid, &program->input, &program->output,
                                  nullptr, &error))
        fail_msg("%s", error->message);
    running = g_slist_prepend(running, program);
    return program;
}

struct program *native_start(const char *format, ...)
{
    g_autofree char *command = nullptr;
    FORMAT_ARGUMENTS(command, format);
    return program_await_ready(program_spawn("'%s/programs/'%s", BUILD_DIR, command));
}

// A byte at a time, so that what follows stays in the pipe: some samples mean to fill it.
static void read_line(struct program *program, const char *awaited, int64_t deadline_ns)
{
    g_string_truncate(program->line, 0);
    for (;;) {
        struct pollfd output = {.fd = program->output, .events = POLLIN};
        int left_ms = (int)((deadline_ns - clock_now_ns()) / NS_PER_MS);
        if (left_ms <= 0 || poll(&output, 1, left_ms) == 0)
            fail_msg("gave up waiting for \"%s\" from: %s", awaited, program->command);
        char byte = 0;
        if (read(program->output, &byte, 1) != 1)
            fail_msg("ended without printing \"%s\": %s", awaited, program->command);
        if (byte == '\n')
            return;
        g_string_append_c(program->line, byte);
    }
}

const char *program_await_line(struct program *program, const char *prefix)
{
    int64_t deadline_ns = clock_now_ns() + TEST_DEADLINE_NS;
    do
        read_line(program, prefix, deadline_ns);
    while (!g_str_has_prefix(program->line->str, prefix));
    return program->line->str + strlen(prefix);
}

struct program *program_await_ready(struct program *program)
{
    program_await_line(program, "ready");
    return program;
}

void program_send_line(struct program *program, const char *line)
{
    assert_int_equal(dprintf(program->input, "%s\n", line), strlen(line) + 1);
}

char program_state(const struct program *program)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/stat", program->pid);
    g_autofree char *stat = nullptr;
    assert_true(g_file_get_contents(path, &stat, nullptr, nullptr));
    return strrchr(stat, ')')[2];
}

void program_stop(struct program *program)
{
    if (!program)
        return;
    running = g_slist_remove(running, program);
    // If the test has reaped it, the pid may be another process's by now.
    if (waitpid(program->pid, nullptr, WNOHANG) == 0) {
        kill(program->pid, SIGKILL);
        waitpid(program->pid, nullptr, 0);
    }
    close(program->input);
    close(program->output);
    g_string_free(program->line, TRUE);
    g_free(program->command);
    g_free(program);
}

int programs_stop_all(void **)
{
    while (running)
        program_stop(running->data);
    return 0;
}

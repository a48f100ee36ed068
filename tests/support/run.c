#include "support/run.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    SIGNALLED = 128
};

static void refuse_perf(gpointer)
{
    struct sock_filter filter[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_perf_event_open, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog program = {G_N_ELEMENTS(filter), filter};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) != 0)
        abort();
}

struct run *run_start(struct run_options options, const char *format, ...)
{
    g_autofree char *words = nullptr;
    FORMAT_ARGUMENTS(words, format);
    int input = open(options.input_path ? options.input_path : "/dev/null", O_RDONLY | O_CLOEXEC);
    assert_return_code(input, errno);

    struct run *run = g_new0(struct run, 1);
    run->command =
        g_strjoin(" ", options.command ? options.command : "'" POOLSCOPE "'", words, nullptr);
    run->out_fd = memfd_create("stdout", MFD_CLOEXEC);
    run->err_fd = memfd_create("stderr", MFD_CLOEXEC);
    g_auto(GStrv) argv = traceable_argv(run->command);
    GError *error = nullptr;
    if (!g_spawn_async_with_fds(nullptr, argv, nullptr, G_SPAWN_DO_NOT_REAP_CHILD,
                                options.refuse_perf ? refuse_perf : nullptr, nullptr, &run->pid,
                                input, run->out_fd, run->err_fd, &error))
        fail_msg("%s", error->message);
    close(input);
    return run;
}

static char *contents_of(int fd, size_t *length)
{
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", fd);
    char *contents = nullptr;
    assert_true(g_file_get_contents(path, &contents, length, nullptr));
    return contents;
}

char *run_output_so_far(const struct run *run)
{
    return contents_of(run->out_fd, nullptr);
}

struct run *run_finish(struct run *run)
{
    struct pollfd end = {.fd = (int)syscall(SYS_pidfd_open, run->pid, 0), .events = POLLIN};
    assert_return_code(end.fd, errno);
    bool ended = poll(&end, 1, TEST_DEADLINE_NS / NS_PER_MS) == 1;
    close(end.fd);
    if (!ended)
        kill(run->pid, SIGKILL);
    int status = 0;
    waitpid(run->pid, &status, 0);
    run->pid = 0;
    run->status = WIFEXITED(status) ? WEXITSTATUS(status) : SIGNALLED + WTERMSIG(status);
    run->out = contents_of(run->out_fd, &run->out_length);
    run->err = contents_of(run->err_fd, nullptr);
    run->json = json_loadb(run->out, run->out_length, JSON_REJECT_DUPLICATES, nullptr);
    if (!ended)
        fail_msg("did not end: %s\n%s%s", run->command, run->out, run->err);
    return run;
}

void run_free(struct run *run)
{
    if (!run)
        return;
    if (run->pid) {
        kill(run->pid, SIGKILL);
        waitpid(run->pid, nullptr, 0);
    }
    close(run->out_fd);
    close(run->err_fd);
    json_decref(run->json);
    g_free(run->command);
    g_free(run->out);
    g_free(run->err);
    g_free(run);
}

void run_check_status(const struct run *run, int expected, const char *file, int line)
{
    if (run->status != expected)
        test_fail(file, line, "status %d, not %d, from: %s\n%s%s", run->status, expected,
                  run->command, run->out, run->err);
}

json_t *json_at(json_t *root, const char *path)
{
    g_auto(GStrv) steps = g_strsplit(path, ".", -1);
    json_t *value = root;
    for (char **step = steps; *step && value; step++)
        value = json_is_array(value) ? json_array_get(value, strtoul(*step, nullptr, 10))
                                     : json_object_get(value, *step);
    if (!value)
        fail_msg("no %s in: %s", path, root ? json_dumps(root, JSON_ENCODE_ANY) : "(no JSON)");
    return value;
}

static json_t *typed_at(json_t *root, const char *path, json_type type, const char *type_name)
{
    json_t *value = json_at(root, path);
    if (json_typeof(value) != type)
        fail_msg("%s is not %s in: %s", path, type_name, json_dumps(root, 0));
    return value;
}

const char *json_text_at(json_t *root, const char *path)
{
    return json_string_value(typed_at(root, path, JSON_STRING, "a string"));
}

json_int_t json_integer_at(json_t *root, const char *path)
{
    return json_integer_value(typed_at(root, path, JSON_INTEGER, "an integer"));
}

json_t *json_find(json_t *array, const char *key, const char *value)
{
    for (size_t i = 0; i < json_array_size(array); i++) {
        json_t *element = json_array_get(array, i);
        if (g_strcmp0(json_string_value(json_object_get(element, key)), value) == 0)
            return element;
    }
    return nullptr;
}

#include "live/native_probe.h"

#include <fcntl.h>
#include <string.h>

#include "base/each.h"
#include "target/procfs.h"
#include "target/tasks.h"

void run_in_scratch(const char *script)
{
    g_autoptr(Run) run = run_command("env -C '%s' sh -ec \"%s\"", scratch_path(""), script);
    assert_status(run, 0);
}

static bool rests(struct target *target)
{
    g_autoptr(GArray) tids = target_list_tids(target);
    FOR_EACH_VALUE (const int, tid, tids)
        if (task_state(target, *tid) == 'R')
            return false;
    return true;
}

void await_rest(int pid)
{
    g_autoptr(Target) target = target_open(pid, nullptr);
    assert_non_null(target);
    wait_until(rests(target));
}

int64_t status_number(int pid, const char *key)
{
    struct proc_text status;
    assert_true(procfs_read(AT_FDCWD, &status, "/proc/%d/status", pid));
    return procfs_number(&status, key, 10);
}

json_t *stack_named(const struct run *run, const char *name)
{
    json_t *thread = json_find(json_at(run->json, "threads"), "name", name);
    if (!thread)
        fail_msg("no thread is called %s:\n%s%s", name, run->out, run->err);
    return json_array_get(json_at(run->json, "stacks"), (size_t)json_integer_at(thread, "stack"));
}

char *functions_of(json_t *stack)
{
    GString *text = g_string_new(" ");
    json_t *frames = json_at(stack, "frames");
    for (size_t i = 0; i < json_array_size(frames); i++)
        g_string_append_printf(text, "%s ", json_text_at(json_array_get(frames, i), "function"));
    return g_string_free(text, FALSE);
}

void assert_shapes_unwound(const struct run *run)
{
    static const char *const names[] = {
        "mutex", "timedlock", "rdlock", "wrlock", "stream", "join",    "cond",    "sem",    "epoll",
        "poll",  "sleep",     "accept", "read",   "alloca", "aligned", "inlined", "handler"};
    assert_status(run, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *functions = functions_of(stack_named(run, names[i]));
        g_autofree char *expected =
            g_strdup_printf(" wait_in_%s middle_frame thread_main ", names[i]);
        assert_contains(functions, expected);
    }
}

const char *compile(const char *compiler, const char *source, const char *name)
{
    g_autofree char *command = g_strndup(compiler, strcspn(compiler, " "));
    require_command(command);
    const char *path = scratch_path(name);
    g_autoptr(Run) run =
        run_command("env CPATH='" SOURCE_DIR "/samples/native' %s '" SOURCE_DIR "/%s' -o '%s'",
                    compiler, source, path);
    assert_status(run, 0);
    return path;
}

void assert_deadlock(const struct run *run)
{
    assert_status(run, 2);
    assert_string_equal(json_text_at(run->json, "findings.0.rule"), "deadlock");
    assert_string_equal(json_text_at(run->json, "findings.0.confidence"), "proven");
}

void require_cores_in_working_directory(void)
{
    g_autofree char *pattern = nullptr;
    if (!g_file_get_contents("/proc/sys/kernel/core_pattern", &pattern, nullptr, nullptr) ||
        strpbrk(pattern, "|/@"))
        skip_because("the kernel does not write cores to the working directory here");
}

#include "support/python.h"

#include <string.h>

#include "base/each.h"

GPtrArray *pythons(void)
{
    static GPtrArray *list;
    if (list)
        return list;
    const char *paths = g_getenv("POOLSCOPE_PYTHONS");
    g_auto(GStrv) parts = g_strsplit(paths && *paths ? paths : SYSTEM_PYTHON, ":", -1);
    list = g_ptr_array_new();
    for (char **part = parts; *part; part++)
        g_ptr_array_add(list, g_strdup(*part));
    return list;
}

char *python_script(const char *name)
{
    g_autofree char *sample = g_strdup_printf(SOURCE_DIR "/samples/python/%s.py", name);
    return g_file_test(sample, G_FILE_TEST_EXISTS)
               ? g_steal_pointer(&sample)
               : g_strdup_printf(SOURCE_DIR "/tests/programs/python/%s.py", name);
}

struct program *python_start(const char *python, const char *command, int *pid)
{
    require_command(python);
    size_t length = strcspn(command, " ");
    g_autofree char *name = g_strndup(command, length);
    g_autofree char *script = python_script(name);
    // Small stacks and one arena keep a core small.
    struct program *program =
        program_spawn("env MALLOC_ARENA_MAX=1 prlimit --stack=2097152 '%s' -B '%s'%s", python,
                      script, command + length);
    int named = (int)g_ascii_strtoll(program_await_line(program, "ready"), nullptr, 10);
    if (pid)
        *pid = named ?: program->pid;
    return program;
}

int pythons_run_tests(const struct CMUnitTest *tests, size_t count)
{
    int failed = 0;
    FOR_EACH (char, python, pythons()) {
        g_autofree struct CMUnitTest *on_python = g_memdup2(tests, count * sizeof *tests);
        for (size_t i = 0; i < count; i++)
            on_python[i].initial_state = python;
        print_message("On %s\n", python);
        failed += _cmocka_run_group_tests(python, on_python, count, nullptr, nullptr);
    }
    return failed != 0;
}

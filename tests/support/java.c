#include "support/java.h"

#include "base/each.h"

#include <stdlib.h>
#include <string.h>

static char *home_on_path(void)
{
    g_autofree char *link = g_find_program_in_path("javac");
    char *home = link ? realpath(link, nullptr) : nullptr;
    if (!home || !g_str_has_suffix(home, "/bin/javac"))
        g_error("there is no JDK on PATH, and POOLSCOPE_JDKS names none");
    home[strlen(home) - strlen("/bin/javac")] = '\0';
    return home;
}

static struct jdk *jdk_at(const char *home)
{
    g_autoptr(Run) run = run_command("'%s/bin/java' -version", home);
    const char *quoted = strstr(run->err, "version \"");
    if (!quoted)
        g_error("%s is no JDK: %s", home, run->err);
    const char *version = strchr(quoted, '"') + 1;
    struct jdk *jdk = g_new0(struct jdk, 1);
    jdk->home = g_strdup(home);
    jdk->version = g_strndup(version, strcspn(version, "\""));
    jdk->feature =
        (int)strtol(g_str_has_prefix(version, "1.") ? version + 2 : version, nullptr, 10);
    return jdk;
}

GPtrArray *jdks(void)
{
    static GPtrArray *all;
    if (all)
        return all;
    all = g_ptr_array_new();
    const char *listed = g_getenv("POOLSCOPE_JDKS");
    g_autofree char *list = listed && *listed ? g_strdup(listed) : home_on_path();
    g_auto(GStrv) homes = g_strsplit(list, ":", -1);
    for (char **home = homes; *home; home++)
        g_ptr_array_add(all, jdk_at(*home));
    return all;
}

const struct jdk *jdk_at_least(int feature)
{
    FOR_EACH (const struct jdk, jdk, jdks())
        if (jdk->feature >= feature)
            return jdk;
    skip_because("no JDK under test is %d or later", feature);
}

static char *class_path(const struct jdk *jdk, const char *words)
{
    g_auto(GStrv) argv = nullptr;
    assert_true(g_shell_parse_argv(words, nullptr, &argv, nullptr));
    char **name = argv;
    while (*name && **name == '-')
        name++;
    assert_non_null(*name);
    g_autoptr(Run) run = run_command("'%s/tests/support/classpath' '%s' %s '%s'", SOURCE_DIR,
                                     jdk->home, *name, BUILD_DIR);
    assert_status(run, 0);
    return g_strdup(g_strchomp(run->out));
}

struct program *java_spawn(const struct jdk *jdk, const char *format, ...)
{
    g_autofree char *words = nullptr;
    FORMAT_ARGUMENTS(words, format);
    g_autofree char *path = class_path(jdk, words);
    // A killed JVM would leave the file of its counters behind.
    return program_spawn("'%s/bin/java' -XX:+PerfDisableSharedMem -cp '%s' %s", jdk->home, path,
                         words);
}

int jdks_run_tests(const struct CMUnitTest *tests, size_t count, int since)
{
    int failed = 0;
    bool ran = false;
    FOR_EACH (struct jdk, jdk, jdks()) {
        if (jdk->feature < since)
            continue;
        g_autofree struct CMUnitTest *on_jdk = g_memdup2(tests, count * sizeof *tests);
        for (size_t i = 0; i < count; i++)
            on_jdk[i].initial_state = jdk;
        print_message("On JDK %s\n", jdk->version);
        failed += _cmocka_run_group_tests(jdk->version, on_jdk, count, nullptr, nullptr);
        ran = true;
    }
    return ran ? failed != 0 : skip_all_because("no JDK under test is %d or later", since);
}

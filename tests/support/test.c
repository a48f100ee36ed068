#include "support/test.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    POLL_US = 10000,
    OPEN_DIRECTORIES = 16
};

void test_fail(const char *file, int line, const char *format, ...)
{
    char *message = nullptr;
    FORMAT_ARGUMENTS(message, format);
    fprintf(stderr, "%s\n", message); // cmocka's own printing cuts long text.
    g_free(message);
    _fail(file, line);
    abort();
}

int skip_all_because(const char *format, ...)
{
    g_autofree char *reason = nullptr;
    FORMAT_ARGUMENTS(reason, format);
    print_message("Skipped because %s\n", reason);
    return g_getenv("CI") != nullptr;
}

void skip_because(const char *format, ...)
{
    char *reason = nullptr;
    FORMAT_ARGUMENTS(reason, format);
    bool forbidden = skip_all_because("%s", reason);
    g_free(reason);
    if (forbidden)
        fail_msg("CI skips nothing");
    skip();
    abort();
}

void require_command(const char *command)
{
    g_autofree char *path = g_find_program_in_path(command);
    if (!path)
        skip_because("%s is not installed", command);
}

void test_contains(const char *text, const char *part, bool wanted, const char *file, int line)
{
    if (!text)
        test_fail(file, line, "there is no text in which to look for \"%s\"", part);
    if ((strstr(text, part) != nullptr) != wanted)
        test_fail(file, line, "%s \"%s\" in:\n%s", wanted ? "no" : "unwanted", part, text);
}

void test_near(double value, double expected, double share, const char *file, int line)
{
    if (!(ABS(value - expected) <= share * ABS(expected)))
        test_fail(file, line, "%g is not within %g%% of %g", value, 100 * share, expected);
}

void test_keep_waiting(int64_t began_ns, const char *what, const char *file, int line)
{
    if (clock_now_ns() - began_ns > TEST_DEADLINE_NS)
        test_fail(file, line, "gave up waiting until %s", what);
    g_usleep(POLL_US);
}

static char *scratch_root;
static pid_t scratch_owner;

static int remove_entry(const char *path, const struct stat *, int, struct FTW *)
{
    return remove(path);
}

static void remove_scratch(void)
{
    if (getpid() == scratch_owner)
        nftw(scratch_root, remove_entry, OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

const char *scratch_path(const char *name)
{
    if (!scratch_root) {
        scratch_root = g_dir_make_tmp("poolscope-test-XXXXXX", nullptr);
        assert_non_null(scratch_root);
        scratch_owner = getpid();
        atexit(remove_scratch);
    }
    g_autofree char *path = g_build_filename(scratch_root, name, nullptr);
    return g_intern_string(path);
}

const char *scratch_file(const char *name, const char *content, gssize length)
{
    const char *path = scratch_path(name);
    remove(path); // GLib 2.74 would not truncate it.
    assert_true(
        g_file_set_contents_full(path, content, length, G_FILE_SET_CONTENTS_NONE, 0600, nullptr));
    return path;
}

const char *scratch_directory(const char *name)
{
    const char *path = scratch_path(name);
    assert_int_equal(g_mkdir_with_parents(path, 0700), 0);
    return path;
}

/* What every test includes: cmocka, failures and skips that say why, deadlines and scratch files.
 */
#pragma once

#include "base/clock.h"
#include "base/error.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

// cmocka's fail() would hide the product's.
#undef fail
#undef fail_msg
#define fail_msg(...) test_fail(__FILE__, __LINE__, __VA_ARGS__)
[[noreturn]] void test_fail(const char *file, int line, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/** Skips a test for which this machine lacks something. Where CI is set, that is a failure. */
[[noreturn]] void skip_because(const char *format, ...) G_GNUC_PRINTF(1, 2);

/** The same for a whole test program. Returns its exit status. */
int skip_all_because(const char *format, ...) G_GNUC_PRINTF(1, 2);

/** Skips the test unless @command is on PATH. */
void require_command(const char *command);

#define assert_contains(text, part) test_contains(text, part, true, __FILE__, __LINE__)
#define assert_lacks(text, part) test_contains(text, part, false, __FILE__, __LINE__)
void test_contains(const char *text, const char *part, bool wanted, const char *file, int line);

/** Fails unless @value is within that @share of @expected. */
#define assert_near(value, expected, share) test_near(value, expected, share, __FILE__, __LINE__)
void test_near(double value, double expected, double share, const char *file, int line);

/** Only a broken test waits this long, however busy the machine. */
#define TEST_DEADLINE_NS (90 * NS_PER_S)

/** Evaluates @condition until it holds, and fails at the deadline. */
#define wait_until(condition)                                                                      \
    for (int64_t wait_began_ns = clock_now_ns(); !(condition);)                                    \
    test_keep_waiting(wait_began_ns, #condition, __FILE__, __LINE__)
void test_keep_waiting(int64_t began_ns, const char *what, const char *file, int line);

/** A path in a directory that is removed at exit. The string lasts until then too. */
const char *scratch_path(const char *name);

/** Writes a scratch file and returns its path. A @length of -1 takes @content as a string. */
const char *scratch_file(const char *name, const char *content, gssize length);

/** Makes a scratch directory and returns its path. */
const char *scratch_directory(const char *name);

/** Sets @text to the formatted arguments that follow @format. */
#define FORMAT_ARGUMENTS(text, format)                                                             \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        (text) = g_strdup_vprintf(format, arguments);                                              \
        va_end(arguments);                                                                         \
    } while (0)

/* The one GError domain. */
#pragma once

#include <glib.h>

#define POOLSCOPE_ERROR (poolscope_error_quark())

enum poolscope_error {
    ERROR_USAGE,
    ERROR_GONE,
    ERROR_ACCESS,
    ERROR_UNSUPPORTED,
    ERROR_UNREADABLE,
    ERROR_INPUT,
    ERROR_RULES,
    ERROR_OUTPUT,
};

GQuark poolscope_error_quark(void);

/** Sets @error and returns false, so that a failure is one statement. */
bool fail(GError **error, enum poolscope_error code, const char *format, ...) G_GNUC_PRINTF(3, 4);

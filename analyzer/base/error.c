#include "base/error.h"

GQuark poolscope_error_quark(void)
{
    return g_quark_from_static_string("poolscope");
}

bool fail(GError **error, enum poolscope_error code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(POOLSCOPE_ERROR, (int)code, format, arguments));
    va_end(arguments);
    return false;
}

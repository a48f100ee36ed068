/* The compressed tables of a code object. Offsets are bytes into its instructions. */
#pragma once

#include <glib.h>

/** The line of the instruction at @offset, or LINE_UNKNOWN, by the format of Python 3.@minor. */
int table_line(GBytes *table, int minor, int first_line, int offset);

/** How many slots of the value stack the innermost `with` or `try` around @offset keeps. */
unsigned table_handler_depth(GBytes *table, int offset);

/* Dates as dumps and the scripts around them print them. */
#pragma once

#include <stdint.h>

/**
 * Reads "2024-01-31 12:00:00" and its variations, or the output of date(1), as nanoseconds since
 * 1970. A time without a zone is local. Returns what follows it, or nullptr with @ns kept.
 */
const char *timestamp_scan(const char *text, int64_t *ns);

/* Names matched against patterns with * and ?. */
#pragma once

/** As g_pattern_match_simple(), which compiles its pattern anew at a hundred times the cost. */
bool glob_matches(const char *glob, const char *name);

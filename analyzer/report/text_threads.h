/* What the text report says of threads that no finding is about. */
#pragma once

#include "model/verdict.h"

/** The signal that ended the process, if one did, and its thread. */
void text_threads_append_fatal(GString *out, const struct diagnosis *diagnosis);

/** Long waits that no rule explains, what moved between dumps, and where the CPU goes. */
void text_threads_append(GString *out, const struct verdict *verdict);

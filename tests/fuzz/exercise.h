/* What the fuzz targets share: each takes its input through analysis, the rules and every report.
 */
#pragma once

#include "pipeline/session.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

/** The path of a file in memory that holds @bytes until the next call. */
const char *fuzz_file(const void *bytes, size_t length);

/** The built-in rules, and a plan to diagnose. */
struct session_setup fuzz_setup(void);

/** Aborts if a report is not plain text, or its JSON is not valid. False if @source is refused. */
bool fuzz_exercise(const char *source, const struct session_setup *setup);

/** Aborts if @text could do anything to a terminal. */
void fuzz_check_text(const char *text, size_t length);

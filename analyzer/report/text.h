/* `check` for people. */
#pragma once

#include <stdio.h>

#include "model/verdict.h"

void report_text(FILE *out, const struct verdict *verdict, bool colour);

/** One finding with its evidence and advice, as report_text() prints it. */
void report_text_finding(GString *out, const struct episode *episode, bool colour);

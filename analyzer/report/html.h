/* The report as one page for a ticket: no script, and nothing loaded from elsewhere. */
#pragma once

#include <stdio.h>

#include "model/verdict.h"

/** @verdicts has a struct verdict for each process, worst first; at least one. */
void report_html(FILE *out, const GPtrArray *verdicts);

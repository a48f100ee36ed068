/* The output of `size`. @sizings holds struct sizing; @diagnosis is nullptr without a source. */
#pragma once

#include <stdio.h>

#include "model/sizing.h"

void report_sizing_text(FILE *out, const struct diagnosis *diagnosis, const GPtrArray *sizings);
void report_sizing_json(FILE *out, const struct diagnosis *diagnosis, const GPtrArray *sizings);

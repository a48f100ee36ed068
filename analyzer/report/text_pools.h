/* The table of pools in the text report. */
#pragma once

#include "model/diagnosis.h"

void text_pools_append(GString *out, const struct diagnosis *diagnosis);

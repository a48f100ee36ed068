/* `check` for people. */
#pragma once

#include <stdio.h>

#include "model/verdict.h"

void report_text(FILE *out, const struct verdict *verdict, bool colour);

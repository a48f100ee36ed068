/* The formats of `stacks`. Each shows the threads of one sample. */
#pragma once

#include <stdio.h>

#include "model/diagnosis.h"

/** By pool, with identical stacks folded. */
void report_stacks_text(FILE *out, const struct diagnosis *diagnosis);
void report_stacks_json(FILE *out, const struct diagnosis *diagnosis);
/** As a JVM prints them, for the tools that read that. */
void report_stacks_jstack(FILE *out, const struct diagnosis *diagnosis);
/** A line for each pool and stack, with its count, for flame graphs. */
void report_stacks_folded(FILE *out, const struct diagnosis *diagnosis);

/* Verdicts in Prometheus's text format. docs/monitoring.md lists the metrics. */
#pragma once

#include <stdio.h>

#include "model/verdict.h"

/** One process. No two may have the same program and replica. */
struct metric_source {
    const struct verdict *verdict; /* nullptr, or without a diagnosis, if it cannot be read */
    const char *program;           /* from label_of_program() */
    unsigned replica;
    uint64_t samples;
};

/** @sources holds struct metric_source. */
void report_metrics(FILE *out, const GArray *sources);

/** The same for verdicts, of which those of one program are numbered in their order. */
void report_prometheus(FILE *out, const GPtrArray *verdicts);

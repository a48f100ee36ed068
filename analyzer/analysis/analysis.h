/* Snapshots to facts. It folds in one sample at a time, and keeps only a short history. */
#pragma once

#include "model/diagnosis.h"

/** Rates and trends look back @horizon_ns. Diagnoses must end before the analysis does. */
struct analysis *analysis_new(const struct catalog *catalog, int64_t horizon_ns);
void analysis_free(struct analysis *analysis);
typedef struct analysis Analysis;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Analysis, analysis_free)

/** Takes @snapshot, and gives its members and pools, without any facts. */
struct diagnosis *analysis_group(struct analysis *analysis, struct snapshot *snapshot);

/** Adds the facts to the diagnosis that analysis_group() has just given. */
void analysis_derive(struct analysis *analysis, struct diagnosis *diagnosis);

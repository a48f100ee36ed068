/* What a run of samples came to: the input of every report. */
#pragma once

#include "model/diagnosis.h"

/** The values are the exit statuses of `check`. */
enum status {
    STATUS_OK,
    STATUS_WARNING,
    STATUS_CRITICAL,
    STATUS_UNKNOWN,
};

extern const char *const status_names[];

/** A moment of a source. Each time can be UNKNOWN. */
struct moment {
    unsigned sample; /* from 1 */
    int64_t elapsed_ns;
    int64_t wall_time_ns;
};

/** A finding, from the sample in which it first held to the one in which it last did. */
struct episode {
    const struct finding *finding;
    struct diagnosis *diagnosis; /* that the finding is of; the episode holds a reference */
    struct moment first;
    struct moment last;
    bool ended;
};

/** A pool at one moment. Each figure is NAN if unknown. */
struct trend_point {
    float elapsed_s;
    float workers;
    float busy;
    float queued;
    float completed_per_s;
};

struct verdict {
    enum status status;
    char *error; /* why the status is unknown, or what is missing beside a finding; or nullptr */
    int pid;     /* 0 if unknown */
    struct diagnosis *diagnosis; /* of the last sample; nullptr if there was none */
    GArray *episodes;            /* those that go on, worst first; then those that ended */
    GHashTable *trends; /* pool id to a GArray of struct trend_point, oldest first; or nullptr */
};

/** An unknown verdict without a diagnosis. */
struct verdict *verdict_new_unknown(int pid, const char *error);
/** Refers to @diagnosis. The caller adds episodes, then calls verdict_conclude(). */
struct verdict *verdict_new(struct diagnosis *diagnosis);
void verdict_free(struct verdict *verdict);
typedef struct verdict Verdict;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Verdict, verdict_free)

/** Takes a reference to the episode's diagnosis. */
void verdict_add(struct verdict *verdict, struct episode episode);

/** The first of the most severe episodes; nullptr if none is above info. */
const struct episode *verdict_worst(const struct verdict *verdict);

/** Sets the status from the episodes. Without a warning, an @error makes it unknown. */
void verdict_conclude(struct verdict *verdict, const char *error);

struct moment diagnosis_moment(const struct diagnosis *diagnosis);

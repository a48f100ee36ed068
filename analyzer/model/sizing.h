/* Advice on one pool's size, with its working. Each figure is NAN where it is unknown. */
#pragma once

#include "model/diagnosis.h"

enum figure {
    FIGURE_CORES,
    FIGURE_UTILISATION,
    FIGURE_COMPUTE_S,
    FIGURE_WAIT_S,
    FIGURE_RATE,
    FIGURE_CONNECTIONS,
    FIGURE_REPLICAS,
    FIGURE_BUDGET_S,
    FIGURES,
};

enum origin {
    ORIGIN_NONE,
    ORIGIN_GIVEN,
    ORIGIN_MEASURED,
    ORIGIN_ASSUMED,
};

/** A zeroed one holds no figure. */
struct figures {
    double value[FIGURES];
    enum origin origin[FIGURES];
};

enum bottleneck {
    BOTTLENECK_NONE,
    BOTTLENECK_THREADS,
    BOTTLENECK_CPU,
    BOTTLENECK_CONNECTIONS,
    BOTTLENECK_UNKNOWN, /* which has no name */
};

/** What sets the number of threads. */
enum cap {
    CAP_DEMAND,
    CAP_CPU,
    CAP_CONNECTIONS,
    CAP_LOCK,
    CAP_MEMORY,
    CAP_DESCRIPTORS,
    CAP_PIDS,
    CAPS,
};

struct sizing {
    const struct pool *pool; /* nullptr where all the figures were given */
    const char *refusal;     /* why there is no advice; then only pool is set */
    struct figures figures;

    double task_s;     /* all that a worker spends on a task */
    double service_s;  /* that, without its queueing for a connection */
    double wait_ratio; /* waiting against computing */
    bool is_virtual;
    bool only_computes; /* so the CPU formula is cores + 1 */
    bool demand_hidden; /* the pool turns work away or holds it back, so the demand is at least this
                         */

    double cpu_formula;
    double in_flight;
    double cores_needed;
    double connections_needed;
    double connections; /* this replica's share */
    enum bottleneck bottleneck;

    enum cap cap;
    double threads, threads_low, threads_high; /* none for virtual threads */
    double permits;                            /* for those alone, where the resource is known */
    double most_per_s;                         /* that the advice can complete */
    double queue;
    enum policy policy;
    const char *code; /* to paste; or nullptr */
    GPtrArray *notes; /* sentences: what was assumed, and what else to know */
};

/* The words for those enums, by value. */
extern const char *const figure_names[FIGURES];
extern const char *const origin_names[];
extern const char *const bottleneck_names[];
extern const char *const cap_names[CAPS];

/** Sets a figure, unless it has a value already or @value is NAN. */
void figures_offer(struct figures *figures, enum figure figure, double value, enum origin origin);
/** NAN if there is none. */
double figures_get(const struct figures *figures, enum figure figure);

/** A fact of the pool that was measured; NAN if there is none. */
double sizing_fact(const struct sizing *sizing, enum fact fact);

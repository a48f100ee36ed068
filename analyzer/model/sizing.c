#include "model/sizing.h"

#include <math.h>

const char *const figure_names[FIGURES] = {"cores", "utilisation", "compute",  "wait",
                                           "rate",  "connections", "replicas", "budget"};
const char *const origin_names[] = {nullptr, "given", "measured", "assumed"};
const char *const bottleneck_names[] = {"none", "threads", "cpu", "connections", nullptr};
const char *const cap_names[CAPS] = {"demand", "cpu",         "connections", "lock",
                                     "memory", "descriptors", "pids"};

void figures_offer(struct figures *figures, enum figure figure, double value, enum origin origin)
{
    if (figures->origin[figure] != ORIGIN_NONE || isnan(value))
        return;
    figures->value[figure] = value;
    figures->origin[figure] = origin;
}

double figures_get(const struct figures *figures, enum figure figure)
{
    return figures->origin[figure] == ORIGIN_NONE ? (double)NAN : figures->value[figure];
}

double sizing_fact(const struct sizing *sizing, enum fact fact)
{
    return sizing->pool ? subject_number(sizing->pool->subject, fact) : (double)NAN;
}

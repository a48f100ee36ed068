/* What one rule made of one subject, on its way to becoming a finding. Private to this layer. */
#pragma once

#include "model/diagnosis.h"

enum standing {
    STANDING_NONE, /* no case holds, but one may yet */
    STANDING_DOUBTFUL,
    STANDING_PROVISIONAL,
    STANDING_SETTLED,
};

struct match {
    const struct rule *rule;
    const struct subject *subject;
    const struct rule_case *body; /* nullptr with STANDING_NONE */
    enum standing standing;
    const char *unchecked; /* why the rule could not judge the subject; or nullptr */
    struct suspicion suspicion;
};

/** Turns @matches (struct match, in the order of the rules) into the diagnosis's findings. */
void findings_make(const struct rulebook *book, struct diagnosis *diagnosis, const GArray *matches);

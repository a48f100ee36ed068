/* For each built-in rule, a scene that is sick or healthy as it is told. */
#pragma once

#include "unit/scene.h"

struct rule_scene {
    const char *rule;
    enum severity severity;
    void (*build)(struct scene *scene);
};

/** Ends with a row without a rule. */
extern const struct rule_scene rule_scenes[];

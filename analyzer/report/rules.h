/* `poolscope rules`: the rules and facts, explained from their own declarations. */
#pragma once

#include <stdio.h>

#include "model/rule.h"

void report_rule_list(FILE *out, const struct rulebook *book);
void report_rule(FILE *out, const struct rule *rule);
void report_facts(FILE *out, const struct rulebook *book);
/** All of it as one Markdown page: docs/reference.md. */
void report_reference(FILE *out, const struct rulebook *book);

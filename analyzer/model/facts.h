/* Facts: what analysis derives, rules compare and views show. facts.def lists them. */
#pragma once

#include "base/error.h"

enum scope {
    SCOPE_PROCESS,
    SCOPE_POOL,
    SCOPE_THREAD,
    SCOPE_GROUP,
    SCOPE_RESOURCE,
    SCOPE_LOCAL,
    SCOPE_TASK,
    SCOPES,
};

/** By enum scope; ends with nullptr. */
extern const char *const scope_names[];

enum unit {
    UNIT_TEXT,
    UNIT_FLAG,
    UNIT_COUNT,
    UNIT_NUMBER,
    UNIT_RATIO,
    UNIT_RATE,
    UNIT_SECONDS,
    UNIT_BYTES,
};

extern const char *const unit_names[];

enum fact {
#define FACT(scope, identifier, ...) FACT_##scope##_##identifier,
#include "model/facts.def"
#undef FACT
    FACT_COUNT,
};

struct fact_info {
    enum scope scope;
    const char *name;
    enum unit unit;
    const char *description;
};

extern const struct fact_info fact_table[FACT_COUNT];

/** A scope's facts are fact_first(scope) up to, but without, fact_first(scope + 1). */
enum fact fact_first(enum scope scope);

struct value {
    bool known;
    double number;    /* 0 or 1 for a flag; INFINITY for no limit */
    const char *text; /* a text's value, or why the value is unknown */
};

/** Appends @value as people read it: "1.5 MB", "80%", "unknown". */
void value_append(GString *out, struct value value, enum unit unit);

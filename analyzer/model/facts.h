/* Facts: what analysis derives, rules compare and views show. facts.def lists them. */
#pragma once

#include <stdint.h>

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
static inline enum fact fact_first(enum scope scope)
{
    static const enum fact firsts[] = {FACT_PROCESS_RUNTIME, FACT_POOL_ID,       FACT_THREAD_NAME,
                                       FACT_GROUP_KIND,      FACT_RESOURCE_KIND, FACT_LOCAL_NAME,
                                       FACT_TASK_NAME,       FACT_COUNT};
    return firsts[scope];
}

/** As fact_table has it, but known to the compiler. */
static inline enum scope fact_scope(enum fact fact)
{
    static const uint8_t scopes[] = {
#define FACT(scope, ...) SCOPE_##scope,
#include "model/facts.def"
#undef FACT
    };
    return scopes[fact];
}

struct value {
    bool known;
    double number;    /* 0 or 1 for a flag; INFINITY for no limit */
    const char *text; /* a text's value, or why the value is unknown */
};

/** Appends @value as people read it: "1.5 MB", "80%", "unknown". */
void value_append(GString *out, struct value value, enum unit unit);

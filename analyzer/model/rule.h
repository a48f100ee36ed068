/* Rules, as the YAML gives them. docs/rules.md describes each field. */
#pragma once

#include "model/catalog.h"
#include "model/facts.h"

enum severity {
    SEVERITY_NONE,
    SEVERITY_INFO,
    SEVERITY_WARNING,
    SEVERITY_CRITICAL,
};

enum confidence {
    CONFIDENCE_UNSET,
    CONFIDENCE_LIKELY,
    CONFIDENCE_PROVEN,
};

/* Both by their enum, from 1 on; they end with nullptr. */
extern const char *const severity_names[];
extern const char *const confidence_names[];

/** A fact of the subject, its pool or the process; or how many of its threads have a tag. */
struct reference {
    enum scope scope;
    enum unit unit;
    enum fact fact; /* FACT_COUNT for a tag */
    unsigned tag;
};

struct clause {
    const char *name;
    struct reference reference;
    double min; /* -INFINITY if not given */
    double max; /* INFINITY if not given */
    char **is;  /* globs, for a text; otherwise nullptr */
};

/** Literal text, then perhaps a fact; with a noun, as in "4 workers". */
struct template_part {
    const char *text;
    bool has_fact;
    struct reference reference;
    const char *noun;
};

/** Templates are GArrays of struct template_part; those not given are nullptr. */
struct rule_case {
    GArray *when; /* struct clause */
    enum severity severity;
    enum confidence confidence;
    int64_t for_ns;     /* it must hold this long */
    int64_t confirm_ns; /* it is provisional until it has held this long */
    GArray *headline;
    GArray *message;
    GPtrArray *evidence;
    GArray *now;
    GArray *advice;
};

struct rule {
    const char *id;
    enum scope scope;
    char **name; /* globs; nullptr for every subject */
    const char *title;
    const char *about;
    const char *needs;
    char **unless;
    bool hangs;  /* when proven, --probe fails on it */
    bool quiet;  /* its findings print no wait chain */
    bool merges; /* subjects with the same value of merge_by make one finding */
    struct reference merge_by;
    GPtrArray *cases;
    const char *file; /* nullptr for a built-in rule that nobody changed */
};

struct ignore {
    const char *rule;
    const char *glob; /* nullptr for everywhere */
};

struct rulebook {
    struct catalog *catalog;
    GPtrArray *rules; /* causes before their effects */
    GArray *ignores;
    uint64_t digest; /* of the user's rules and ignores, and of the version for the built-in ones */
    struct arena *arena;
};

const struct rule *rulebook_find(const struct rulebook *book, const char *id);
const char *rulebook_nearest(const struct rulebook *book, const char *id);
/** Fails, naming the nearest, if there is no rule @id. */
bool rulebook_require(const struct rulebook *book, const char *id, GError **error);

/** The highest severity that @rule can give. */
enum severity rule_worst_severity(const struct rule *rule);

/** Whether the user ignores @rule for @name; for nullptr, whether they ignore it everywhere. */
bool rulebook_ignores(const struct rulebook *book, const struct rule *rule, const char *name);

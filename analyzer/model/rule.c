#include "model/rule.h"

#include <string.h>

#include "base/glob.h"
#include "base/text.h"

const char *const severity_names[] = {"none", "info", "warning", "critical", nullptr};
const char *const confidence_names[] = {"unset", "likely", "proven", nullptr};

const struct rule *rulebook_find(const struct rulebook *book, const char *id)
{
    FOR_EACH (const struct rule, rule, book->rules)
        if (strcmp(rule->id, id) == 0)
            return rule;
    return nullptr;
}

enum severity rule_worst_severity(const struct rule *rule)
{
    enum severity worst = SEVERITY_NONE;
    FOR_EACH (const struct rule_case, each, rule->cases)
        worst = MAX(worst, each->severity);
    return worst;
}

bool rulebook_ignores(const struct rulebook *book, const struct rule *rule, const char *name)
{
    FOR_EACH_VALUE (const struct ignore, ignore, book->ignores)
        if (strcmp(ignore->rule, rule->id) == 0 &&
            (!ignore->glob || (name && glob_matches(ignore->glob, name))))
            return true;
    return false;
}

const char *rulebook_nearest(const struct rulebook *book, const char *id)
{
    g_autofree const char **ids = g_new0(const char *, book->rules->len + 1);
    FOR_EACH (const struct rule, rule, book->rules)
        ids[rule_at] = rule->id;
    return text_nearest(id, ids);
}

bool rulebook_require(const struct rulebook *book, const char *id, GError **error)
{
    return rulebook_find(book, id) ||
           fail(error, ERROR_RULES, "unknown rule \"%s\"; the nearest is \"%s\"", id,
                rulebook_nearest(book, id));
}

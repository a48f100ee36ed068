#include "catalog/checks.h"

#include <math.h>
#include <string.h>

#include "base/arena.h"
#include "base/clock.h"
#include "base/text.h"
#include "catalog/references.h"

/* A rule or one of its cases while it is read. A case starts as a copy of the rule's own. */
struct draft {
    struct rule rule;
    struct rule_case body;
};

static bool read_bound(struct document *document, const struct node *node, const struct key *key,
                       void *slot)
{
    struct clause *clause = slot;
    double *bound = strcmp(key->name, "min") == 0 ? &clause->min : &clause->max;
    enum unit unit = clause->reference.unit;
    int64_t ns = 0;
    if (unit == UNIT_TEXT || unit == UNIT_FLAG)
        return document_fail(document, node, "%s is a %s, so compare it with \"is\"", clause->name,
                             unit_names[unit]);
    if (unit == UNIT_SECONDS && node->kind == NODE_SCALAR &&
        text_parse_duration(node_text(node), &ns)) {
        *bound = seconds_of(ns);
        return true;
    }
    return read_number(document, node, key, bound);
}

static bool read_is(struct document *document, const struct node *node, const struct key *key,
                    void *slot)
{
    struct clause *clause = slot;
    bool flag = false;
    if (clause->reference.unit == UNIT_TEXT)
        return read_texts(document, node, key, &clause->is);
    if (clause->reference.unit == UNIT_FLAG ? !read_flag(document, node, key, &flag)
                                            : !read_number(document, node, key, &clause->min))
        return false;
    if (clause->reference.unit == UNIT_FLAG)
        clause->min = flag;
    clause->max = clause->min;
    return true;
}

static bool read_clause(struct document *document, const struct node *name, const struct node *test,
                        enum scope scope, struct clause *clause)
{
    static const struct key keys[] = {
        {.name = "min", .read = read_bound},
        {.name = "max", .read = read_bound},
        {.name = "is", .read = read_is},
        {},
    };
    *clause = (struct clause){.min = -INFINITY, .max = INFINITY};
    if (!read_text(document, name, nullptr, &clause->name) ||
        !reference_parse(document, name, clause->name, scope, &clause->reference))
        return false;
    const struct key bare = {.name = clause->name};
    if (test->kind == NODE_MAPPING ? !document_read(document, test, keys, clause)
                                   : !read_is(document, test, &bare, clause))
        return false;
    if (!clause->is && isinf(clause->min) && isinf(clause->max))
        return document_fail(document, test, "%s needs min, max or is", clause->name);
    return clause->min <= clause->max ||
           document_fail(document, test, "%s has its min above its max", clause->name);
}

static bool read_when(struct document *document, const struct node *node, const struct key *,
                      void *slot)
{
    struct draft *draft = slot;
    g_autoptr(GPtrArray) pairs = document_pairs(document, node);
    GArray *when = arena_array(document->book->arena, sizeof(struct clause));
    if (draft->body.when)
        g_array_append_vals(when, draft->body.when->data, draft->body.when->len);
    draft->body.when = when;
    for (guint i = 0; pairs && i < pairs->len; i += 2) {
        struct clause clause;
        if (!read_clause(document, pairs->pdata[i], pairs->pdata[i + 1], draft->rule.scope,
                         &clause))
            return false;
        g_array_append_val(when, clause);
    }
    return pairs != nullptr;
}

static GArray *template_of(struct document *document, const struct node *node,
                           const struct draft *draft)
{
    const char *text = document_text(document, node);
    return text ? template_parse(document, node, text, draft->rule.scope) : nullptr;
}

static bool read_template(struct document *document, const struct node *node, const struct key *key,
                          void *slot)
{
    const struct draft *draft = (void *)((char *)slot - key->offset);
    *(GArray **)slot = template_of(document, node, draft);
    return *(GArray **)slot != nullptr;
}

static bool read_evidence(struct document *document, const struct node *node, const struct key *,
                          void *slot)
{
    struct draft *draft = slot;
    g_autoptr(GPtrArray) items = document_items(document, node);
    GPtrArray *inherited = draft->body.evidence;
    draft->body.evidence = arena_list(document->book->arena);
    for (guint i = 0; items && i < items->len; i++) {
        GArray *line = template_of(document, items->pdata[i], draft);
        if (!line)
            return false;
        g_ptr_array_add(draft->body.evidence, line);
    }
    if (inherited)
        g_ptr_array_extend(draft->body.evidence, inherited, nullptr, nullptr);
    return items != nullptr;
}

static bool read_scope(struct document *document, const struct node *node, const struct key *,
                       void *slot)
{
    const char *text = document_text(document, node);
    int scope = text ? text_index(text, scope_names) : -1;
    *(enum scope *)slot = (enum scope)MAX(scope, 0);
    return scope >= 0 ||
           (text && document_fail_unknown(document, node, "scope", text, scope_names));
}

static bool read_merge(struct document *document, const struct node *node, const struct key *,
                       void *slot)
{
    struct rule *rule = slot;
    const char *name = document_text(document, node);
    rule->merges = true;
    return name && reference_parse(document, node, name, rule->scope, &rule->merge_by);
}

#define KEY(name, member, reader, detail)                                                          \
    {name, reader, offsetof(struct draft, member), detail, false}
#define CASE_KEYS                                                                                  \
    {.name = "when", .read = read_when}, {.name = "evidence", .read = read_evidence},              \
        KEY("severity", body.severity, read_choice, severity_names),                               \
        KEY("confidence", body.confidence, read_choice, confidence_names),                         \
        KEY("for", body.for_ns, read_duration, nullptr),                                           \
        KEY("confirm", body.confirm_ns, read_duration, nullptr),                                   \
        KEY("headline", body.headline, read_template, nullptr),                                    \
        KEY("message", body.message, read_template, nullptr),                                      \
        KEY("now", body.now, read_template, nullptr),                                              \
        KEY("advice", body.advice, read_template, nullptr)

static const struct key case_keys[] = {CASE_KEYS, {}};

static const struct key rule_keys[] = {
    {"id", read_text, offsetof(struct draft, rule.id), nullptr, true},
    KEY("scope", rule.scope, read_scope, nullptr),
    KEY("name", rule.name, read_texts, nullptr),
    KEY("title", rule.title, read_text, nullptr),
    KEY("about", rule.about, read_text, nullptr),
    KEY("needs", rule.needs, read_text, nullptr),
    KEY("unless", rule.unless, read_texts, nullptr),
    KEY("hangs", rule.hangs, read_flag, nullptr),
    KEY("quiet", rule.quiet, read_flag, nullptr),
    KEY("merge", rule, read_merge, nullptr),
    CASE_KEYS,
    {.name = "cases"},
    {},
};

static bool add_case(struct document *document, const struct node *node, struct rule *rule,
                     const struct rule_case *body)
{
    const char *missing = !body->when       ? "when"
                          : !body->severity ? "severity"
                          : !body->message  ? "message"
                                            : nullptr;
    if (missing)
        return document_fail(document, node, "\"%s\" is missing", missing);
    struct rule_case *added = arena_alloc(document->book->arena, sizeof *added);
    *added = *body;
    added->confidence = MAX(added->confidence, CONFIDENCE_LIKELY);
    g_ptr_array_add(rule->cases, added);
    return true;
}

static bool read_cases(struct document *document, const struct node *node, struct draft *draft)
{
    const struct node *cases = document_member(node, "cases");
    draft->rule.cases = arena_list(document->book->arena);
    if (!cases)
        return add_case(document, node, &draft->rule, &draft->body);
    g_autoptr(GPtrArray) items = document_items(document, cases);
    if (!items)
        return false;
    FOR_EACH (const struct node, item, items) {
        struct draft each = *draft;
        if (!document_read(document, item, case_keys, &each) ||
            !add_case(document, item, &draft->rule, &each.body))
            return false;
    }
    return items->len > 0 || document_fail(document, cases, "\"cases\" is empty");
}

/* A threshold replaces the rule's own in each case that has it; a new one is added to all. */
static void amend_clause(struct rule *rule, const struct clause *change)
{
    bool found = false;
    FOR_EACH (struct rule_case, each, rule->cases) {
        FOR_EACH_VALUE (struct clause, clause, each->when) {
            if (strcmp(clause->name, change->name) == 0) {
                *clause = *change;
                found = true;
            }
        }
    }
    if (!found)
        FOR_EACH (struct rule_case, each, rule->cases)
            g_array_append_vals(each->when, change, 1);
}

static void amend(struct rule *rule, const struct rule_case *change)
{
    if (change->when)
        FOR_EACH_VALUE (const struct clause, clause, change->when)
            amend_clause(rule, clause);
    FOR_EACH (struct rule_case, each, rule->cases) {
        each->severity = change->severity ?: each->severity;
        each->confidence = change->confidence ?: each->confidence;
        each->for_ns = change->for_ns >= 0 ? change->for_ns : each->for_ns;
        each->confirm_ns = change->confirm_ns >= 0 ? change->confirm_ns : each->confirm_ns;
        each->headline = change->headline ?: each->headline;
        each->message = change->message ?: each->message;
        each->evidence = change->evidence ?: each->evidence;
        each->now = change->now ?: each->now;
        each->advice = change->advice ?: each->advice;
    }
}

static bool read_rule(struct document *document, const struct node *node)
{
    struct rulebook *book = document->book;
    const struct node *id_node = document_member(node, "id");
    const char *id = id_node ? document_text(document, id_node) : "";
    if (!id)
        return false;
    struct rule *rule = (struct rule *)rulebook_find(book, id);
    bool has_scope = document_member(node, "scope");
    bool amends =
        rule && !document_member(node, "cases") && !(has_scope && document_member(node, "message"));
    struct draft draft = {.body.for_ns = amends ? -1 : 0, .body.confirm_ns = amends ? -1 : 0};
    if (rule && (amends || !has_scope))
        draft.rule = *rule;
    else
        draft.rule.scope = SCOPE_POOL;
    if (!document_read(document, node, rule_keys, &draft))
        return false;
    if (!rule && !has_scope)
        return document_fail(document, node,
                             "a new rule needs a \"scope\"; the nearest rule to change is \"%s\"",
                             rulebook_nearest(book, id));
    if (amends && draft.rule.scope != rule->scope)
        return document_fail(document, node, "%s has the scope %s", id, scope_names[rule->scope]);
    if (amends)
        amend(&draft.rule, &draft.body);
    else if (!read_cases(document, node, &draft))
        return false;
    if (!rule) {
        rule = arena_alloc(book->arena, sizeof *rule);
        g_ptr_array_add(book->rules, rule);
    }
    *rule = draft.rule;
    rule->file = document->built_in ? nullptr : arena_string(book->arena, document->path);
    return book->rules->len <= MAX_RULES ||
           document_fail(document, node, "more than %d rules", MAX_RULES);
}

static bool for_each_item(struct document *document, const struct node *parent, const char *name,
                          bool (*visit)(struct document *document, const struct node *item))
{
    const struct node *node = document_member(parent, name);
    g_autoptr(GPtrArray) items = node ? document_items(document, node) : g_ptr_array_new();
    for (guint i = 0; items && i < items->len; i++)
        if (!visit(document, items->pdata[i]))
            return false;
    return items != nullptr;
}

bool checks_read_rules(struct document *document, const struct node *root)
{
    return for_each_item(document, root, "rules", read_rule);
}

bool checks_ignore(struct rulebook *book, const char *text, GError **error)
{
    char *glob = arena_string(book->arena, text);
    struct ignore ignore = {.rule = strsep(&glob, ":")};
    ignore.glob = glob;
    g_array_append_val(book->ignores, ignore);
    return rulebook_require(book, ignore.rule, error);
}

static bool read_ignore(struct document *document, const struct node *node)
{
    g_autoptr(GError) error = nullptr;
    if (node->kind == NODE_MAPPING)
        return document_fail(document, node, "write RULE or RULE:GLOB, without a space");
    const char *text = document_text(document, node);
    return text && (checks_ignore(document->book, text, &error) ||
                    document_fail(document, node, "%s", error->message));
}

static bool check_rule_name(struct document *document, const struct node *node)
{
    g_autoptr(GError) error = nullptr;
    return rulebook_require(document->book, document_text(document, node), &error) ||
           document_fail(document, node, "%s", error->message);
}

static bool check_unless(struct document *document, const struct node *rule)
{
    return for_each_item(document, rule, "unless", check_rule_name);
}

bool checks_read_links(struct document *document, const struct node *root)
{
    return for_each_item(document, root, "rules", check_unless) &&
           for_each_item(document, root, "ignore", read_ignore);
}

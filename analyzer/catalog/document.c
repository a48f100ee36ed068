#include "catalog/document.h"

#include <math.h>
#include <string.h>

#include "base/arena.h"
#include "base/text.h"

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(yaml_parser_t, yaml_parser_delete)

static bool fail_at(struct document *document, size_t line, const char *problem)
{
    g_autofree char *safe = text_sanitise(problem, strlen(problem));
    return fail(document->error, ERROR_RULES, "%s:%zu: %s", document->path, line + 1, safe);
}

bool document_fail(struct document *document, const struct node *node, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *problem = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return fail_at(document, node->line, problem);
}

bool document_fail_unknown(struct document *document, const struct node *node, const char *what,
                           const char *word, const char *const *names)
{
    return document_fail(document, node, "unknown %s \"%s\"; the nearest is \"%s\"", what, word,
                         text_nearest(word, names));
}

static bool fail_syntax(struct document *document, const yaml_parser_t *parser, const char *text)
{
    size_t line = parser->problem_mark.line;
    // An encoding error has an offset and no line.
    for (size_t i = 0; parser->error == YAML_READER_ERROR && i < parser->problem_offset; i++)
        line += text[i] == '\n';
    g_autofree char *problem =
        g_strjoin(" ", "not valid YAML:", parser->problem, parser->context, nullptr);
    return fail_at(document, line, problem);
}

/* libyaml takes quadratic time over deep nesting, and would pass over a second document. */
static bool check_shape(struct document *document, const char *text, size_t length)
{
    g_auto(yaml_parser_t) parser;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (const yaml_char_t *)text, length);
    int depth = 0;
    int roots = 0;
    int anchors = 0;
    for (yaml_event_t event; yaml_parser_parse(&parser, &event);) {
        yaml_event_type_t type = event.type;
        bool opens = type == YAML_SEQUENCE_START_EVENT || type == YAML_MAPPING_START_EVENT;
        bool is_text = type == YAML_SCALAR_EVENT;
        size_t line = event.start_mark.line;
        roots += depth == 0 && (opens || (is_text && event.data.scalar.length > 0));
        anchors += type == YAML_ALIAS_EVENT || ((opens || is_text) && event.data.scalar.anchor);
        depth += opens - (type == YAML_SEQUENCE_END_EVENT || type == YAML_MAPPING_END_EVENT);
        yaml_event_delete(&event);
        if (depth > MAX_YAML_DEPTH)
            return fail_at(document, line, "nested too deeply");
        if (anchors > MAX_YAML_ALIASES)
            return fail_at(document, line, "too many anchors and aliases");
        if (roots > 1)
            return fail_at(document, line, "a second document; give each one a file of its own");
        if (type == YAML_STREAM_END_EVENT)
            return true;
    }
    return fail_syntax(document, &parser, text);
}

bool document_parse(struct document *document, const char *text, size_t length)
{
    if (!check_shape(document, text, length))
        return false;
    g_auto(yaml_parser_t) parser;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (const yaml_char_t *)text, length);
    yaml_document_t yaml;
    if (!yaml_parser_load(&parser, &yaml))
        return fail_syntax(document, &parser, text);
    document->tree = tree_from_yaml(&yaml);
    document->root = g_bytes_get_data(document->tree, nullptr);
    yaml_document_delete(&yaml);
    return true;
}

const char *document_text(struct document *document, const struct node *node)
{
    if (node->kind == NODE_SCALAR && node->length > 0)
        return node_text(node);
    document_fail(document, node,
                  node->kind == NODE_MAPPING
                      ? "expected a text; quote one that starts with { or holds a colon"
                      : "expected one value");
    return nullptr;
}

/* Aliases let a small file stand for a huge tree. */
static GPtrArray *within_limit(struct document *document, const struct node *node, GPtrArray *nodes)
{
    document->visits += nodes->len;
    if (document->visits <= MAX_YAML_NODES)
        return nodes;
    g_ptr_array_unref(nodes);
    document_fail(document, node, "more than %d values", MAX_YAML_NODES);
    return nullptr;
}

GPtrArray *document_items(struct document *document, const struct node *node)
{
    GPtrArray *items = g_ptr_array_sized_new(node->kind == NODE_LIST ? node->length : 1);
    if (node->kind == NODE_LIST)
        for (uint32_t i = 0; i < node->length; i++)
            g_ptr_array_add(items, (gpointer)node_child(node, i));
    else if (node->kind == NODE_MAPPING || node->length > 0)
        g_ptr_array_add(items, (gpointer)node);
    return within_limit(document, node, items);
}

/* The mapping's length if it has no such key. */
static uint32_t key_position(const struct node *mapping, const char *name)
{
    for (uint32_t i = 0; i < mapping->length; i += 2) {
        const struct node *key = node_child(mapping, i);
        if (key->kind == NODE_SCALAR && *node_text(key) == *name &&
            strcmp(node_text(key), name) == 0)
            return i;
    }
    return mapping->length;
}

GPtrArray *document_pairs(struct document *document, const struct node *node)
{
    if (node->kind != NODE_MAPPING) {
        document_fail(document, node, "expected keys and values, as in {min: 1}");
        return nullptr;
    }
    if (node->length > 2 * MAX_YAML_KEYS) {
        document_fail(document, node, "more than %d keys", MAX_YAML_KEYS);
        return nullptr;
    }
    g_autoptr(GPtrArray) pairs = g_ptr_array_sized_new(node->length);
    for (uint32_t i = 0; i < node->length; i += 2) {
        const struct node *key = node_child(node, i);
        const char *name = document_text(document, key);
        if (!name)
            return nullptr;
        if (key_position(node, name) != i) {
            document_fail(document, key, "\"%s\" is given twice", name);
            return nullptr;
        }
        g_ptr_array_add(pairs, (gpointer)key);
        g_ptr_array_add(pairs, (gpointer)node_child(node, i + 1));
    }
    return within_limit(document, node, g_steal_pointer(&pairs));
}

const struct node *document_member(const struct node *node, const char *name)
{
    if (node->kind != NODE_MAPPING)
        return nullptr;
    uint32_t at = key_position(node, name);
    return at < node->length ? node_child(node, at + 1) : nullptr;
}

static bool check_key(struct document *document, const struct node *node, const struct key *keys)
{
    const char *name = document_text(document, node);
    for (const struct key *key = keys; key->name; key++)
        if (strcmp(key->name, name) == 0)
            return true;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const struct key *key = keys; key->name; key++)
        g_ptr_array_add(names, (gpointer)key->name);
    g_ptr_array_add(names, nullptr);
    return document_fail_unknown(document, node, "key", name, (const char *const *)names->pdata);
}

/* Reads in the table's order, so that a reader may rely on the keys above its own. */
bool document_read(struct document *document, const struct node *node, const struct key *keys,
                   void *into)
{
    g_autoptr(GPtrArray) pairs = document_pairs(document, node);
    if (!pairs)
        return false;
    for (guint i = 0; i < pairs->len; i += 2)
        if (!check_key(document, pairs->pdata[i], keys))
            return false;
    for (const struct key *key = keys; key->name; key++) {
        const struct node *value = document_member(node, key->name);
        if (!value && key->required)
            return document_fail(document, node, "\"%s\" is missing", key->name);
        if (value && key->read && !key->read(document, value, key, (char *)into + key->offset))
            return false;
    }
    return true;
}

bool read_text(struct document *document, const struct node *node, const struct key *, void *slot)
{
    const char *text = document_text(document, node);
    if (text)
        *(char **)slot = g_strchomp(arena_string(document->book->arena, text));
    return text != nullptr;
}

bool read_texts(struct document *document, const struct node *node, const struct key *key,
                void *slot)
{
    g_autoptr(GPtrArray) items = document_items(document, node);
    if (!items)
        return false;
    char **texts = arena_alloc(document->book->arena, (items->len + 1) * sizeof *texts);
    *(char ***)slot = texts;
    FOR_EACH (const struct node, item, items)
        if (!read_text(document, item, key, texts++))
            return false;
    return true;
}

bool read_number(struct document *document, const struct node *node, const struct key *key,
                 void *slot)
{
    const char *text = document_text(document, node);
    char *end = nullptr;
    if (!text)
        return false;
    *(double *)slot = g_ascii_strtod(text, &end);
    return (!*end && isfinite(*(double *)slot)) ||
           document_fail(document, node, "%s needs a number, not \"%s\"", key->name, text);
}

bool read_flag(struct document *document, const struct node *node, const struct key *key,
               void *slot)
{
    static const char *const words[] = {"false", "true", "no", "yes", "False", "True", nullptr};
    const char *text = document_text(document, node);
    int index = text ? text_index(text, words) : -1;
    *(bool *)slot = index % 2 == 1;
    return index >= 0 ||
           (text &&
            document_fail(document, node, "%s needs true or false, not \"%s\"", key->name, text));
}

bool read_tristate(struct document *document, const struct node *node, const struct key *key,
                   void *slot)
{
    bool flag = false;
    bool valid = read_flag(document, node, key, &flag);
    *(enum tristate *)slot = tristate_of(flag);
    return valid;
}

bool read_duration(struct document *document, const struct node *node, const struct key *key,
                   void *slot)
{
    const char *text = document_text(document, node);
    return text &&
           (text_parse_duration(text, slot) ||
            document_fail(document, node, "%s needs a time such as 250ms, 5s or 2m, not \"%s\"",
                          key->name, text));
}

bool read_choice(struct document *document, const struct node *node, const struct key *key,
                 void *slot)
{
    const char *const *names = (const char *const *)key->detail + 1;
    const char *text = document_text(document, node);
    int index = text ? text_index(text, names) : -1;
    *(int *)slot = index + 1;
    return index >= 0 || (text && document_fail_unknown(document, node, key->name, text, names));
}

bool read_nested(struct document *document, const struct node *node, const struct key *key,
                 void *slot)
{
    return document_read(document, node, key->detail, slot);
}

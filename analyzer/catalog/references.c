#include "catalog/references.h"

#include <string.h>

#include "base/arena.h"
#include "base/text.h"

static bool can_refer(enum scope from, enum scope to)
{
    return to == from || to == SCOPE_PROCESS ||
           (to == SCOPE_POOL &&
            (from == SCOPE_THREAD || from == SCOPE_GROUP || from == SCOPE_LOCAL));
}

static bool find_tagged(const struct catalog *catalog, const char *name, struct reference *found)
{
    const char *last = strrchr(name, '.');
    if (!g_str_has_prefix(name, "tagged.") || last < name + strlen("tagged."))
        return false;
    name += strlen("tagged.");
    g_autofree char *tag_name = g_strndup(name, (size_t)(last - name));
    int tag = catalog_tag(catalog, tag_name);
    found->fact = FACT_COUNT;
    found->tag = (unsigned)tag;
    found->unit = strcmp(last, ".ratio") == 0 ? UNIT_RATIO : UNIT_COUNT;
    return tag >= 0 && (found->unit == UNIT_RATIO || strcmp(last, ".count") == 0);
}

static bool find(const struct catalog *catalog, const char *name, enum scope scope,
                 struct reference *found)
{
    *found = (struct reference){.scope = scope};
    for (enum fact fact = fact_first(scope); fact < fact_first(scope + 1); fact++) {
        if (strcmp(fact_table[fact].name, name) == 0) {
            found->fact = fact;
            found->unit = fact_table[fact].unit;
            return true;
        }
    }
    return find_tagged(catalog, name, found);
}

static GPtrArray *valid_names(const struct catalog *catalog, enum scope from)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (enum scope scope = 0; scope < SCOPES; scope++) {
        if (!can_refer(from, scope))
            continue;
        g_autofree char *prefix =
            scope == from ? g_strdup("") : g_strconcat(scope_names[scope], ".", nullptr);
        for (enum fact fact = fact_first(scope); fact < fact_first(scope + 1); fact++)
            g_ptr_array_add(names, g_strconcat(prefix, fact_table[fact].name, nullptr));
        FOR_EACH (const char, tag, catalog->tags) {
            g_ptr_array_add(names, g_strconcat(prefix, "tagged.", tag, ".count", nullptr));
            g_ptr_array_add(names, g_strconcat(prefix, "tagged.", tag, ".ratio", nullptr));
        }
    }
    g_ptr_array_add(names, nullptr);
    return names;
}

bool reference_parse(struct document *document, const struct node *node, const char *name,
                     enum scope scope, struct reference *reference)
{
    const struct catalog *catalog = document->book->catalog;
    if (find(catalog, name, scope, reference))
        return true;
    for (enum scope other = 0; other < SCOPES; other++) {
        size_t length = strlen(scope_names[other]);
        if (can_refer(scope, other) && g_str_has_prefix(name, scope_names[other]) &&
            name[length] == '.' && find(catalog, name + length + 1, other, reference))
            return true;
    }
    g_autoptr(GPtrArray) names = valid_names(catalog, scope);
    g_autofree char *what = g_strconcat(scope_names[scope], " fact", nullptr);
    return document_fail_unknown(document, node, what, name, (const char *const *)names->pdata);
}

/* "{{" stands for a brace. */
GArray *template_parse(struct document *document, const struct node *node, const char *text,
                       enum scope scope)
{
    struct arena *arena = document->book->arena;
    GArray *parts = arena_array(arena, sizeof(struct template_part));
    char *rest = arena_keep(arena, g_strchomp(g_strdup(text)), g_free);
    g_strdelimit(rest, "\n\t", ' ');
    while (rest) {
        struct template_part part = {.text = rest};
        char *open = strchr(rest, '{');
        rest = nullptr;
        if (open && open[1] == '{') {
            open[1] = '\0';
            rest = open + 2;
        } else if (open) {
            *open = '\0';
            rest = open + 1;
            char *inside = strsep(&rest, "}");
            if (!rest) {
                document_fail(document, node, "a { is never closed; write {{ for a brace");
                return nullptr;
            }
            if (!reference_parse(document, node, strsep(&inside, ":"), scope, &part.reference))
                return nullptr;
            part.has_fact = true;
            part.noun = inside;
        }
        g_array_append_val(parts, part);
    }
    return parts;
}

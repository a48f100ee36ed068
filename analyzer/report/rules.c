#include "report/rules.h"

#include <math.h>
#include <string.h>

#include "base/clock.h"
#include "base/text.h"
#include "report/table.h"

enum {
    PAGE_WIDTH = 100,
};

static void append_severities(GString *out, const struct rule *rule)
{
    const char *separator = "";
    for (enum severity severity = SEVERITY_CRITICAL; severity > SEVERITY_NONE; severity--) {
        bool used = false;
        FOR_EACH (const struct rule_case, each, rule->cases)
            used |= each->severity == severity;
        if (used)
            g_string_append_printf(out, "%s%s", separator, severity_names[severity]);
        separator = used ? ", " : separator;
    }
}

void report_rule_list(FILE *out, const struct rulebook *book)
{
    g_autoptr(Table) table = table_new("lll");
    g_autoptr(GString) text = g_string_new(nullptr);
    table_cell(table, "RULE");
    table_cell(table, "SEVERITY");
    table_cell(table, "FIRES WHEN");
    FOR_EACH (const struct rule, rule, book->rules) {
        table_cell(table, rule->id);
        append_severities(table_cell(table, nullptr), rule);
        GString *title = table_cell(table, rule->title);
        if (rule->file)
            g_string_append_printf(title, "%s(%s)", rule->title ? " " : "", rule->file);
        if (rulebook_ignores(book, rule, nullptr))
            g_string_append(title, " (ignored)");
    }
    table_append(text, table);
    fprintf(out,
            "%s\n`poolscope rules ID` explains one; `poolscope rules facts` lists the facts.\n",
            text->str);
}

/* Writes @text after @lead, wrapped, with the later lines indented by @indent. */
static void write_paragraph(FILE *out, const char *lead, int indent, const char *text)
{
    g_auto(GStrv) words = g_strsplit_set(text, " \n", -1);
    size_t column = strlen(lead);
    const char *gap = "";
    fputs(lead, out);
    for (char **word = words; *word; word++) {
        if (!**word)
            continue;
        if (*gap && column + 1 + text_width(*word) > PAGE_WIDTH) {
            fprintf(out, "\n%*s", indent, "");
            column = (size_t)indent;
            gap = "";
        }
        fprintf(out, "%s%s", gap, *word);
        column += strlen(gap) + text_width(*word);
        gap = " ";
    }
    fputc('\n', out);
}

static void append_clause(GString *out, const struct clause *clause)
{
    g_autofree char *globs = clause->is ? g_strjoinv(" or ", clause->is) : nullptr;
    g_string_append(out, clause->name);
    if (globs)
        g_string_append_printf(out, " is %s", globs);
    else if (clause->reference.unit == UNIT_FLAG)
        g_string_append(out, clause->min > 0 ? " is true" : " is false");
    else if (clause->min == clause->max)
        g_string_append_printf(out, " is %.10g", clause->min);
    else if (isinf(clause->min) || isinf(clause->max))
        g_string_append_printf(out, isinf(clause->max) ? " >= %.10g" : " <= %.10g",
                               isinf(clause->max) ? clause->min : clause->max);
    else
        g_string_append_printf(out, " from %.10g to %.10g", clause->min, clause->max);
}

static void write_case(FILE *out, const struct rule_case *body)
{
    g_autoptr(GString) text = g_string_new(nullptr);
    const char *separator = ": ";
    g_string_printf(text, "%s, %s", severity_names[body->severity],
                    confidence_names[body->confidence]);
    FOR_EACH_VALUE (const struct clause, clause, body->when) {
        append_clause(g_string_append(text, separator), clause);
        separator = "; ";
    }
    if (body->for_ns)
        text_append_seconds(g_string_append(text, "; for "), seconds_of(body->for_ns));
    if (body->confirm_ns)
        text_append_seconds(g_string_append(text, "; confirmed over "),
                            seconds_of(body->confirm_ns));
    write_paragraph(out, "- ", 2, text->str);
}

static void write_advice(FILE *out, const struct rule *rule)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    FOR_EACH (const struct rule_case, each, rule->cases) {
        if (!each->advice)
            continue;
        g_autoptr(GString) text = g_string_new(nullptr);
        FOR_EACH_VALUE (const struct template_part, part, each->advice) {
            g_string_append(text, part->text);
            if (part->has_fact && part->reference.fact != FACT_COUNT)
                g_string_append_printf(text, "{%s}", fact_table[part->reference.fact].name);
        }
        if (g_hash_table_size(seen) == 0)
            fputs("\nHow to fix it:\n\n", out);
        if (g_hash_table_add(seen, g_strdup(text->str)))
            write_paragraph(out, "- ", 2, text->str);
    }
}

static void write_body(FILE *out, const struct rule *rule)
{
    g_autofree char *unless = rule->unless ? g_strjoinv(", ", rule->unless) : nullptr;
    if (rule->about)
        write_paragraph(out, "\n", 0, rule->about);
    if (rule->needs)
        write_paragraph(out, "\nIt needs ", 0, rule->needs);
    write_advice(out, rule);
    fprintf(out, "\nIt judges each %s, by the first of these cases that holds:\n\n",
            scope_names[rule->scope]);
    FOR_EACH (const struct rule_case, each, rule->cases)
        write_case(out, each);
    if (unless)
        write_paragraph(out, "\nIt is not raised beside: ", 0, unless);
}

void report_rule(FILE *out, const struct rule *rule)
{
    fprintf(out, "%s: %s\n", rule->id, rule->title ?: rule->file);
    write_body(out, rule);
}

static void write_tags(FILE *out, const struct rulebook *book)
{
    g_autoptr(GString) tags = g_string_new(nullptr);
    text_append_list(tags, book->catalog->tags, MAX_TAGS);
    write_paragraph(out, "\nEach scope also has tagged.TAG.count and tagged.TAG.ratio, for ", 0,
                    tags->str);
}

void report_facts(FILE *out, const struct rulebook *book)
{
    g_autoptr(Table) table = table_new("llll");
    g_autoptr(GString) text = g_string_new(nullptr);
    static const char *const titles[] = {"SCOPE", "FACT", "UNIT", "MEANING"};
    for (size_t i = 0; i < G_N_ELEMENTS(titles); i++)
        table_cell(table, titles[i]);
    for (const struct fact_info *fact = fact_table; fact < fact_table + FACT_COUNT; fact++) {
        table_cell(table, scope_names[fact->scope]);
        table_cell(table, fact->name);
        table_cell(table, unit_names[fact->unit]);
        table_cell(table, fact->description);
    }
    table_append(text, table);
    fputs(text->str, out);
    write_tags(out, book);
}

void report_reference(FILE *out, const struct rulebook *book)
{
    fputs("# Rules and facts\n\n`poolscope rules --format markdown` writes this page. "
          "[rules.md](rules.md) says how to change a rule or add one.\n\n## Rules\n",
          out);
    FOR_EACH (const struct rule, rule, book->rules) {
        fprintf(out, "\n### %s\n\nFires when %s.\n", rule->id, rule->title ?: "a case below holds");
        write_body(out, rule);
    }
    fputs("\n## Facts\n", out);
    write_tags(out, book);
    for (enum fact fact = 0; fact < FACT_COUNT; fact++) {
        const struct fact_info *info = &fact_table[fact];
        if (fact == fact_first(info->scope))
            fprintf(out, "\n### %s\n\n| Fact | Unit | Meaning |\n|---|---|---|\n",
                    scope_names[info->scope]);
        fprintf(out, "| `%s` | %s | %s |\n", info->name, unit_names[info->unit], info->description);
    }
}

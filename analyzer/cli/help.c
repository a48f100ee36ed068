/* --help, from the tables of commands and options. */
#include <stddef.h>

#include "cli/options.h"
#include "report/table.h"

static void append_overview(GString *out)
{
    g_autoptr(Table) table = table_new("ll");
    g_string_append(out,
                    "poolscope tells you which thread pool is in trouble, why, and what to do.\n\n"
                    "usage: poolscope SOURCE...    top on a terminal, and check elsewhere\n"
                    "       poolscope COMMAND [OPTION...] [SOURCE...]\n\n");
    for (const struct command *command = command_table; command->name; command++) {
        g_string_printf(table_cell(table, nullptr), "  %s %s", command->name, command->operands);
        table_cell(table, command->summary);
    }
    table_append(out, table);
    g_string_append(
        out, "\nA SOURCE is a pid, a core, a thread dump, a recording, or - for standard input.\n");
}

static void append_options(GString *out, const struct command *command)
{
    g_autoptr(Table) table = table_new("ll");
    for (const struct option_info *option = option_table; option->name; option++) {
        if (!(option->commands & (command ? command->id : COMMAND_CHECK)))
            continue;
        GString *left = table_cell(table, "      ");
        if (option->letter)
            g_string_printf(left, "  -%c, ", option->letter);
        g_string_append_printf(left, "--%s %s", option->name, option->argument ?: "");
        GString *help = table_cell(table, option->help);
        if (command && option->offset == offsetof(struct options, format)) {
            g_autofree char *formats = g_strjoinv(", ", (char **)command->formats);
            g_string_append_printf(help, ": %s", formats);
        }
    }
    table_append(out, table);
}

void options_write_help(FILE *out, const struct command *command)
{
    g_autoptr(GString) text = g_string_new(nullptr);
    if (command) {
        g_string_printf(text, "usage: poolscope %s [OPTION...] %s\n\n%c%s.\n\n", command->name,
                        command->operands, g_ascii_toupper(*command->summary),
                        command->summary + 1);
    } else {
        append_overview(text);
        g_string_append(text, "\nOptions of check; `poolscope COMMAND --help` has the others':\n");
    }
    append_options(text, command);
    if (!command || command->id == COMMAND_CHECK)
        g_string_append(text, "\nExit status of check: 0 nothing above info, 1 a warning, 2 a "
                              "critical finding, 3 could not tell.\n");
    fputs(text->str, out);
}

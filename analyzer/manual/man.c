#include "manual/manual.h"

static const char introduction[] =
    ".TH POOLSCOPE 1 \"\" \"poolscope " POOLSCOPE_VERSION "\" \"User Commands\"\n"
    ".nh\n.ad l\n"
    ".SH NAME\n"
    "poolscope \\- tell which thread pool is in trouble, why, and what to do\n"
    ".SH SYNOPSIS\n"
    "\\fBpoolscope\\fR \\fISOURCE\\fR...\n.br\n"
    "\\fBpoolscope\\fR \\fICOMMAND\\fR [\\fIOPTION\\fR...] [\\fISOURCE\\fR...]\n"
    ".SH DESCRIPTION\n"
    "poolscope reads a process from outside, with no agent and no pause, and finds starved and\n"
    "saturated pools, deadlocks and leaks.\n"
    "A \\fISOURCE\\fR is a pid, a core, a thread dump, a recording, or \\- for standard input.\n"
    "Without a command it runs \\fBtop\\fR on a terminal, and \\fBcheck\\fR elsewhere.\n"
    "A \\fITIME\\fR reads 250ms, 5s or 2m.\n";

static const char conclusion[] =
    ".SH EXIT STATUS\n"
    ".TP\n0\nNothing above info.\n"
    ".TP\n1\nA warning; only from \\fBcheck\\fR.\n"
    ".TP\n2\nA critical finding; only from \\fBcheck\\fR.\n"
    ".TP\n3\nIt could not tell: bad usage, no access, or a source that cannot be read.\n"
    ".SH ENVIRONMENT\n"
    ".TP\n.B NO_COLOR\nTurns colour off.\n"
    ".SH EXAMPLES\n"
    ".TP\n.B poolscope check 4121\nThe verdict on a live process.\n"
    ".TP\n.B poolscope check dump1.txt dump2.txt\nThe same from thread dumps, as one timeline.\n"
    ".TP\n.B poolscope size 4121 \\-\\-rate 800\nHow big its pools should be at that traffic.\n"
    ".TP\n.B poolscope watch \\-\\-all \\-\\-capture /var/lib/poolscope\n"
    "Keeps checking every service, and saves the evidence of each finding.\n"
    ".SH SEE ALSO\n"
    "The full manual is in \\fIshare/doc/poolscope\\fR, under the prefix of the installation.\n";

static void append_escaped(GString *out, const char *text)
{
    for (; *text; text++)
        if (*text == '-' || *text == '\\')
            g_string_append(out, *text == '-' ? "\\-" : "\\e");
        else
            g_string_append_c(out, *text);
}

static void append_sentence(GString *out, const char *text)
{
    g_string_append_printf(out, "\n\\&%c", g_ascii_toupper(*text));
    append_escaped(out, text + 1);
    g_string_append(out, ".\n");
}

static void append_command(GString *out, const struct command *command)
{
    g_string_append_printf(out, ".TP\n\\fB%s\\fR \\fI", command->name);
    append_escaped(out, command->operands);
    append_sentence(g_string_append(out, "\\fR"), command->summary);
    if (command->formats) {
        g_autofree char *formats = g_strjoinv(", ", (char **)command->formats);
        g_string_append_printf(out, "Formats: %s.\n", formats);
    }
}

static void append_option(GString *out, const struct option_info *option)
{
    g_string_append(out, ".TP\n");
    if (option->letter)
        g_string_append_printf(out, "\\fB\\-%c\\fR, ", option->letter);
    append_escaped(g_string_append(out, "\\fB\\-\\-"), option->name);
    append_escaped(g_string_append(out, "\\fR \\fI"), option->argument ?: "");
    append_sentence(g_string_append(out, "\\fR"), option->help);
    if (option->commands == ALL_COMMANDS)
        return;
    const char *separator = "For";
    for (const struct command *command = command_table; command->name; command++) {
        if (option->commands & command->id) {
            g_string_append_printf(out, "%s \\fB%s\\fR", separator, command->name);
            separator = ",";
        }
    }
    g_string_append(out, ".\n");
}

void manual_append_man(GString *out)
{
    g_string_append(g_string_append(out, introduction), ".SH COMMANDS\n");
    for (const struct command *command = command_table; command->name; command++)
        append_command(out, command);
    g_string_append(out, ".SH OPTIONS\n");
    for (const struct option_info *option = option_table; option->name; option++)
        append_option(out, option);
    g_string_append(out, conclusion);
}

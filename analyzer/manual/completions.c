#include "manual/manual.h"

#include <string.h>

static bool takes(const struct command *command, const struct option_info *option)
{
    return option->commands & command->id;
}

static bool names(const struct option_info *option, const char *argument)
{
    return g_strcmp0(option->argument, argument) == 0;
}

/* The only values that it takes, with spaces between; or nullptr. The caller frees it. */
static char *choices_of(const struct command *command, const struct option_info *option)
{
    if (names(option, "FORMAT") && command->formats)
        return g_strjoinv(" ", (char **)command->formats);
    if (option->argument && strchr(option->argument, '|'))
        return g_strdelimit(g_strdup(option->argument), "|", ' ');
    return nullptr;
}

static bool takes_files(const struct command *command)
{
    return strstr(command->operands, "SOURCE");
}

static bool takes_pids(const struct command *command)
{
    return takes_files(command) || strstr(command->operands, "PID");
}

/* Without a command, poolscope takes the options of check. */
static void append_case(GString *out, const struct command *command)
{
    g_string_append_printf(out, "    %s%s)\n", command->name,
                           command->id == COMMAND_CHECK ? " | ''" : "");
}

static void append_bash_values(GString *out, const struct command *command,
                               const struct option_info *option)
{
    g_autofree char *choices = choices_of(command, option);
    g_string_append_printf(out, "        --%s", option->name);
    if (option->letter)
        g_string_append_printf(out, " | -%c", option->letter);
    if (choices)
        g_string_append_printf(out, ") words='%s' ;;\n", choices);
    else
        g_string_append(out, names(option, "FILE")  ? ") files=-f ;;\n"
                             : names(option, "DIR") ? ") files=-d ;;\n"
                                                    : ") ;;\n");
}

static void append_bash_command(GString *out, const struct command *command)
{
    g_autoptr(GString) options = g_string_new(nullptr);
    append_case(out, command);
    g_string_append(out, "        case $previous in\n");
    for (const struct option_info *option = option_table; option->name; option++) {
        if (takes(command, option))
            g_string_append_printf(options, " --%s", option->name);
        if (takes(command, option) && option->argument)
            append_bash_values(out, command, option);
    }
    g_string_append_printf(out, "        *) options='%s'%s%s ;;\n        esac\n        ;;\n",
                           options->str + 1, takes_pids(command) ? " pids=yes" : "",
                           takes_files(command) ? " files=-f" : "");
}

static void append_command_names(GString *out, const char *separator)
{
    for (const struct command *command = command_table; command->name; command++)
        g_string_append_printf(out, "%s%s", command == command_table ? "" : separator,
                               command->name);
}

void manual_append_bash(GString *out)
{
    g_string_append(out, "_poolscope() {\n"
                         "    local current=${2#=} previous=$3 command='' word words='' options='' "
                         "files='' pids=''\n"
                         "    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
                         "    for word in \"${COMP_WORDS[@]:1:COMP_CWORD-1}\"; do\n"
                         "        case $word in ");
    append_command_names(out, " | ");
    g_string_append(out, ") command=${command:-$word} ;; esac\n    done\n    case $command in\n");
    for (const struct command *command = command_table; command->name; command++)
        append_bash_command(out, command);
    g_string_append(out, "    esac\n"
                         "    if [[ $options && $current == -* ]]; then\n"
                         "        words=$options files=''\n"
                         "    elif [[ $options && ! $command && $current != [0-9]* ]]; then\n"
                         "        words='");
    append_command_names(out, " ");
    g_string_append(
        out,
        "'\n"
        "    elif [[ $pids ]]; then\n"
        "        words=$(\"$1\" ps 2>/dev/null | awk '$1 ~ /^[0-9]+$/ { print $1 }')\n"
        "    fi\n"
        "    [[ ! $files ]] || compopt -o filenames 2>/dev/null\n"
        "    mapfile -t COMPREPLY < <(compgen ${files:+\"$files\"} -W \"$words\" -- \"$current\")\n"
        "}\n"
        "complete -F _poolscope poolscope\n");
}

/* Within single quotes, and with what _arguments and _describe take as syntax escaped. */
static void append_zsh_text(GString *out, const char *text)
{
    for (; *text; text++)
        if (*text == '\'')
            g_string_append(out, "'\\''");
        else
            g_string_append_printf(out, "%s%c", strchr("[]:\\", *text) ? "\\" : "", *text);
}

static void append_zsh_option(GString *out, const struct command *command,
                              const struct option_info *option, const char *spelling)
{
    g_autofree char *choices = choices_of(command, option);
    g_string_append_printf(out, "            '%s%s[", option->kind == OPTION_LIST ? "*" : "",
                           spelling);
    append_zsh_text(out, option->help);
    g_string_append_c(out, ']');
    if (option->argument)
        append_zsh_text(g_string_append_c(out, ':'), option->argument);
    if (choices)
        g_string_append_printf(out, ":(%s)", choices);
    else if (option->argument)
        g_string_append(out, names(option, "FILE")  ? ":_files"
                             : names(option, "DIR") ? ":_directories"
                                                    : ": ");
    g_string_append(out, "'\n");
}

static void append_zsh_command(GString *out, const struct command *command)
{
    append_case(out, command);
    g_string_append(out, "        specs=(\n");
    for (const struct option_info *option = option_table; option->name; option++) {
        g_autofree char *word =
            g_strconcat("--", option->name, option->argument ? "=" : "", nullptr);
        if (takes(command, option))
            append_zsh_option(out, command, option, word);
        if (takes(command, option) && option->letter)
            append_zsh_option(out, command, option,
                              (char[]){'-', option->letter, option->argument ? '+' : '\0', '\0'});
    }
    g_string_append_printf(out, "        )\n        operands=(%s%s)\n        ;;\n",
                           takes_pids(command) ? "'pids:pid:_pids'" : "",
                           takes_files(command) ? " 'files:file:_files'" : "");
}

void manual_append_zsh(GString *out)
{
    g_string_append(out, "#compdef poolscope\n\nlocal -a commands specs operands\n"
                         "local curcontext=$curcontext state state_descr line command\n"
                         "local -A opt_args\ncommands=(\n");
    for (const struct command *command = command_table; command->name; command++) {
        g_string_append_printf(out, "    '%s:", command->name);
        append_zsh_text(out, command->summary);
        g_string_append(out, "'\n");
    }
    g_string_append(out, ")\ncommand=${${words[2,CURRENT-1]}[(r)(");
    append_command_names(out, "|");
    g_string_append(out, ")]}\ncase $command in\n");
    for (const struct command *command = command_table; command->name; command++)
        append_zsh_command(out, command);
    g_string_append(out, "esac\n"
                         "[[ -n $command ]] || operands+=('commands:command:{_describe command "
                         "commands}')\n"
                         "_arguments -C $specs '*: :->operand' && return\n"
                         "[[ $state == operand ]] && (($#operands)) && _alternative $operands\n");
}

#include "cli/options.h"

#include <getopt.h>
#include <string.h>
#include <unistd.h>

#include "base/each.h"
#include "base/text.h"

enum {
    FIRST_OPTION_CODE = 256,
};

static void *slot_of(struct options *options, const struct option_info *option)
{
    return (char *)options + option->offset;
}

static bool check_choice(const char *name, const char *value, const char *const *choices,
                         GError **error)
{
    g_autofree char *list = g_strjoinv(", ", (char **)choices);
    return text_index(value, choices) >= 0 ||
           fail(error, ERROR_USAGE, "--%s cannot be \"%s\" here; it takes %s", name, value, list);
}

static void append_to(char ***list, char *value)
{
    guint length = *list ? g_strv_length(*list) : 0;
    *list = g_renew(char *, *list, length + 2);
    (*list)[length] = value;
    (*list)[length + 1] = nullptr;
}

static bool store(struct options *options, const struct option_info *option, char *value,
                  GError **error)
{
    void *slot = slot_of(options, option);
    if (option->kind == OPTION_DURATION)
        return text_parse_duration(value, slot) ||
               fail(error, ERROR_USAGE, "--%s takes a time such as 250ms, 5s or 2m, not \"%s\"",
                    option->name, value);
    if (option->kind == OPTION_FLAG)
        *(bool *)slot = true;
    else if (option->kind == OPTION_LIST)
        append_to(slot, value);
    else
        *(const char **)slot = value;
    if (!option->argument || !strchr(option->argument, '|'))
        return true;
    g_auto(GStrv) choices = g_strsplit(option->argument, "|", -1);
    return check_choice(option->name, value, (const char *const *)choices, error);
}

static const struct option_info *option_of(int code)
{
    if (code >= FIRST_OPTION_CODE)
        return &option_table[code - FIRST_OPTION_CODE];
    for (const struct option_info *option = option_table; option->name; option++)
        if (code && option->letter == code)
            return option;
    return nullptr;
}

static bool fail_option(int code, const char *word, GError **error)
{
    const struct option_info *known = option_of(optopt);
    if (known)
        return fail(error, ERROR_USAGE, "--%s %s", known->name,
                    code == ':' ? "needs a value" : "takes no value");
    if (optopt)
        return fail(error, ERROR_USAGE, "unknown option -%c; see poolscope --help", optopt);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const struct option_info *option = option_table; option->name; option++)
        g_ptr_array_add(names, (gpointer)option->name);
    g_ptr_array_add(names, nullptr);
    return fail(error, ERROR_USAGE, "unknown option %s; the nearest is --%s", word,
                text_nearest(word + 2, (const char *const *)names->pdata));
}

static bool read_options(struct options *options, int argc, char **argv, GPtrArray *given,
                         GError **error)
{
    g_autoptr(GArray) longs = g_array_new(TRUE, TRUE, sizeof(struct option));
    g_autoptr(GString) letters = g_string_new(":");
    for (const struct option_info *option = option_table; option->name; option++) {
        struct option entry = {option->name, option->argument != nullptr, nullptr,
                               FIRST_OPTION_CODE + (int)(option - option_table)};
        g_array_append_val(longs, entry);
        if (option->letter)
            g_string_append_printf(letters, "%c%s", option->letter, option->argument ? ":" : "");
        if (option->kind == OPTION_DURATION)
            *(int64_t *)slot_of(options, option) = -1;
    }
    optind = 0;
    for (int code;
         (code = getopt_long(argc, argv, letters->str, (void *)longs->data, nullptr)) >= 0;) {
        const struct option_info *option = option_of(code);
        if (!option)
            return fail_option(code, argv[optind - 1], error);
        g_ptr_array_add(given, (gpointer)option);
        if (!store(options, option, optarg, error))
            return false;
    }
    options->operands = argv + optind;
    return true;
}

static const struct command *command_named(const char *name)
{
    for (const struct command *command = command_table; command->name; command++)
        if (strcmp(command->name, name) == 0)
            return command;
    return nullptr;
}

static const struct option_info *first_misfit(const GPtrArray *given, const struct command *command)
{
    FOR_EACH (const struct option_info, option, given)
        if (!(option->commands & command->id))
            return option;
    return nullptr;
}

/* A first word that is no command is a source, unless it can only be a misspelt command. */
static bool choose_command(struct options *options, const GPtrArray *given, GError **error)
{
    const char *word = options->operands[0];
    if (word && strcmp(word, "help") == 0) {
        options->help = true;
        word = *++options->operands;
    }
    options->command = word ? command_named(word) : nullptr;
    options->operands += options->command != nullptr;
    if (options->command || options->help || options->version)
        return true;
    if (word && word[strspn(word, "abcdefghijklmnopqrstuvwxyz")] == '\0' && access(word, F_OK)) {
        g_autoptr(GPtrArray) names = g_ptr_array_new();
        for (const struct command *command = command_table; command->name; command++)
            g_ptr_array_add(names, (gpointer)command->name);
        g_ptr_array_add(names, nullptr);
        return fail(error, ERROR_USAGE,
                    "\"%s\" is no command and no file; the nearest command is %s", word,
                    text_nearest(word, (const char *const *)names->pdata));
    }
    const struct command *top = command_named("top");
    bool interactive = top && isatty(STDOUT_FILENO) && !first_misfit(given, top);
    options->command = interactive ? top : command_named("check");
    return true;
}

bool options_parse(struct options *options, int argc, char **argv, GError **error)
{
    g_autoptr(GPtrArray) given = g_ptr_array_new();
    *options = (struct options){};
    if (!read_options(options, argc, argv, given, error) || !choose_command(options, given, error))
        return false;
    const struct command *command = options->command;
    if (options->help || options->version)
        return true;
    if (first_misfit(given, command))
        return fail(error, ERROR_USAGE, "%s has no option --%s; see poolscope %s --help",
                    command->name, first_misfit(given, command)->name, command->name);
    if (options->interval_ns == 0)
        return fail(error, ERROR_USAGE, "--interval must be above 0");
    if (!command->formats)
        return true;
    options->format = options->format ?: command->formats[0];
    return check_choice("format", options->format, command->formats, error);
}

void options_clear(struct options *options)
{
    for (const struct option_info *option = option_table; option->name; option++)
        if (option->kind == OPTION_LIST)
            g_clear_pointer((char ***)slot_of(options, option), g_free);
}

bool options_format_is(const struct options *options, const char *format)
{
    return g_strcmp0(options->format, format) == 0;
}

/* The command line. One table of commands and one of options drive the parser and all the help. */
#pragma once

#include <stdio.h>

#include "base/error.h"
#include "model/sizing.h"

enum command_id {
    COMMAND_TOP = 1 << 0,
    COMMAND_CHECK = 1 << 1,
    COMMAND_STACKS = 1 << 2,
    COMMAND_SIZE = 1 << 3,
    COMMAND_RECORD = 1 << 4,
    COMMAND_WATCH = 1 << 5,
    COMMAND_PS = 1 << 6,
    COMMAND_RULES = 1 << 7,
    ALL_COMMANDS = (1 << 8) - 1,
};

struct options;

struct command {
    const char *name;
    enum command_id id;
    const char *operands;
    const char *summary;
    const char *const *formats; /* the first is the default; ends with nullptr, or is nullptr */
    /** Returns the exit status. With @error set, main() prints it. */
    int (*run)(const struct options *options, GError **error);
};

enum option_kind {
    OPTION_FLAG,     /* bool */
    OPTION_TEXT,     /* const char *; nullptr if not given */
    OPTION_LIST,     /* char **, ending with nullptr; nullptr if not given */
    OPTION_DURATION, /* int64_t ns; -1 if not given */
};

struct option_info {
    const char *name;
    char letter; /* or 0 */
    enum option_kind kind;
    const char *argument; /* its name in the help; "a|b" lists the only choices */
    size_t offset;        /* in struct options */
    unsigned commands;
    const char *help;
};

/* Both end with a row without a name. */
extern const struct command command_table[];
extern const struct option_info option_table[];

struct options {
    const struct command *command; /* nullptr with a bare --help or --version */
    char **operands;               /* ends with nullptr */
    const char *format;
    const char *output;
    int64_t window_ns;
    int64_t interval_ns;
    int64_t duration_ns;
    char **pools;
    char **rules;
    char **ignores;
    const char *fail_on;
    const char *sysroot;
    const char *figures[FIGURES];
    const char *capture;
    const char *capture_limit;
    const char *prometheus;
    bool all;
    bool probe;
    bool native;
    bool stop;
    bool scan_heap;
    bool help;
    bool version;
};

/** Reorders @argv and points into it. Call options_clear() afterwards, also on failure. */
bool options_parse(struct options *options, int argc, char **argv, GError **error);
void options_clear(struct options *options);

bool options_format_is(const struct options *options, const char *format);

/** For a nullptr @command, the overview. */
void options_write_help(FILE *out, const struct command *command);

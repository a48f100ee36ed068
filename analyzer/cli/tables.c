/* Every command and every option, each declared once. */
#include <stddef.h>

#include "cli/commands.h"

#define FORMATS(...) ((const char *const[]){__VA_ARGS__, nullptr})

// clang-format off
const struct command command_table[] = {
    {"top", COMMAND_TOP, "[SOURCE...]", "open the dashboard; without a source, choose a process first", nullptr, command_top},
    {"check", COMMAND_CHECK, "[SOURCE...]", "sample, then print the verdict; without a source, on the only process that ps lists", FORMATS("text", "json", "prometheus", "html"), command_check},
    {"stacks", COMMAND_STACKS, "SOURCE...", "print one sample's stacks by pool, with identical ones folded", FORMATS("text", "json", "jstack", "folded"), command_stacks},
    {"size", COMMAND_SIZE, "[SOURCE]", "advise on pool sizes, from a measurement or from given figures", FORMATS("text", "json"), command_size},
    {"record", COMMAND_RECORD, "SOURCE... -o FILE", "save samples until --duration or Ctrl-C; every command reads the file", nullptr, command_record},
    {"watch", COMMAND_WATCH, "PID...", "keep checking, and print findings as they start and end", FORMATS("text", "json"), command_watch},
    {"ps", COMMAND_PS, "", "list the processes that are worth a look", FORMATS("text", "json"), command_ps},
    {"rules", COMMAND_RULES, "[ID|facts]", "list or explain the rules and facts, and validate --rules files", FORMATS("text", "markdown"), command_rules},
    {}, // NOLINT(bugprone-invalid-enum-default-initialization): it ends the table
};

#define AT(member) offsetof(struct options, member)
#define JUDGING (COMMAND_TOP | COMMAND_CHECK | COMMAND_WATCH)
#define READING (JUDGING | COMMAND_STACKS | COMMAND_SIZE | COMMAND_RECORD)

const struct option_info option_table[] = {
    {"format", 'f', OPTION_TEXT, "FORMAT", AT(format), ALL_COMMANDS & ~(COMMAND_TOP | COMMAND_RECORD), "the form of the output"},
    {"output", 'o', OPTION_TEXT, "FILE", AT(output), ALL_COMMANDS & ~COMMAND_TOP, "write to FILE, and not to standard output"},
    {"window", 0, OPTION_DURATION, "TIME", AT(window_ns), COMMAND_CHECK | COMMAND_SIZE, "sample for just this long; 0 takes one sample"},
    {"interval", 0, OPTION_DURATION, "TIME", AT(interval_ns), READING & ~COMMAND_STACKS, "the time between samples"},
    {"duration", 0, OPTION_DURATION, "TIME", AT(duration_ns), COMMAND_RECORD | COMMAND_WATCH, "stop after this long"},
    {"all", 0, OPTION_FLAG, nullptr, AT(all), COMMAND_CHECK | COMMAND_WATCH, "take every process that ps lists"},
    {"pool", 0, OPTION_LIST, "GLOB", AT(pools), READING & ~COMMAND_RECORD, "look only at the pools of this name; may be repeated"},
    {"rules", 0, OPTION_LIST, "FILE", AT(rules), READING | COMMAND_RULES, "add rules and catalogue entries from a file or directory; may be repeated"},
    {"ignore", 0, OPTION_LIST, "RULE[:GLOB]", AT(ignores), JUDGING | COMMAND_RULES, "drop a rule, or its findings on some pools; may be repeated"},
    {"fail-on", 0, OPTION_TEXT, "warning|critical", AT(fail_on), COMMAND_CHECK, "the least severity that gives an exit status above 0"},
    {"probe", 0, OPTION_FLAG, nullptr, AT(probe), COMMAND_CHECK, "for liveness probes: one sample; exit 2 on a proven hang, and 0 on all else"},
    {"native", 0, OPTION_FLAG, nullptr, AT(native), READING & ~COMMAND_SIZE, "add the native frames and threads of a JVM or of Python"},
    {"stop", 0, OPTION_FLAG, nullptr, AT(stop), READING & ~COMMAND_SIZE, "let ptrace stop any thread for its registers; a blocking call may see EINTR"},
    {"scan-heap", 0, OPTION_FLAG, nullptr, AT(scan_heap), JUDGING | COMMAND_RECORD, "search a JVM's heap for failed tasks and for pools without workers"},
    {"sysroot", 0, OPTION_TEXT, "DIR", AT(sysroot), COMMAND_TOP | COMMAND_CHECK | COMMAND_STACKS | COMMAND_RECORD, "where the files of a core from another machine are"},
    {"cores", 0, OPTION_TEXT, "N", AT(figures[FIGURE_CORES]), COMMAND_SIZE, "the cores that the service may use"},
    {"utilisation", 0, OPTION_TEXT, "SHARE", AT(figures[FIGURE_UTILISATION]), COMMAND_SIZE, "the share of those cores to plan for; 0.8 by default"},
    {"compute", 0, OPTION_TEXT, "TIME", AT(figures[FIGURE_COMPUTE_S]), COMMAND_SIZE, "the time that a task computes"},
    {"wait", 0, OPTION_TEXT, "TIME", AT(figures[FIGURE_WAIT_S]), COMMAND_SIZE, "the time that a task waits"},
    {"rate", 0, OPTION_TEXT, "N", AT(figures[FIGURE_RATE]), COMMAND_SIZE, "the tasks that arrive a second"},
    {"connections", 0, OPTION_TEXT, "N", AT(figures[FIGURE_CONNECTIONS]), COMMAND_SIZE, "the connections that tasks hold while they wait"},
    {"replicas", 0, OPTION_TEXT, "N", AT(figures[FIGURE_REPLICAS]), COMMAND_SIZE, "the replicas that share those connections; other figures are for one replica"},
    {"budget", 0, OPTION_TEXT, "TIME", AT(figures[FIGURE_BUDGET_S]), COMMAND_SIZE, "the longest that a task should wait in the queue; 1s by default"},
    {"capture", 0, OPTION_TEXT, "DIR", AT(capture), COMMAND_WATCH, "save a recording in DIR for each new warning or critical finding"},
    {"capture-limit", 0, OPTION_TEXT, "SIZE", AT(capture_limit), COMMAND_WATCH, "remove the oldest captures beyond this size; 200MB by default"},
    {"prometheus", 0, OPTION_TEXT, "FILE", AT(prometheus), COMMAND_WATCH, "rewrite FILE with the metrics at each interval"},
    {"help", 'h', OPTION_FLAG, nullptr, AT(help), ALL_COMMANDS, "print this help"},
    {"version", 'V', OPTION_FLAG, nullptr, AT(version), ALL_COMMANDS, "print the version"},
    {},
};
// clang-format on

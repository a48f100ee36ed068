#include "formats/dump/lookalike.h"

#include "formats/dump/scan.h"
#include "formats/file_kind.h"

enum {
    LINES_EXAMINED = 300
};

/* The most telling come first. */
static const struct {
    const char *words;
    const char *what;
} clues[] = {
    {"A fatal error has been detected by the Java",
     "a JVM crash report (hs_err), which has only one thread's stack; give poolscope the core"},
    {"Unable to open socket file",
     "the error of a jstack that could not attach; `poolscope PID` needs no attach"},
    {"AttachNotSupportedException",
     "the error of a jstack that could not attach; `poolscope PID` needs no attach"},
    {"Operation not permitted", "the error of a tool that was not allowed to read the process"},
    {"No such process", "the error of a tool that did not find the process"},
    {"Full thread dump", "the first lines of a dump, cut off before its first thread"},
    {"\"threadDump\":", "jcmd's JSON, but cut off or damaged in its first thread"},
    {"\"threadName\":", "Actuator's JSON, but cut off or damaged in its first thread"},
    {"\"owns_gil\":", "py-spy's JSON; save `py-spy dump --pid PID` without --json"},
    {"#instances", "a class histogram; " TAKE_A_DUMP},
    {"\"schema\":", "a JSON report; give poolscope the dump or recording that it was made from"},
    {"Hot threads at", "Elasticsearch's hot threads, which leave most threads out; " TAKE_A_DUMP},
    {"JRockit", "a JRockit dump or log, which poolscope does not read"},
    {"goroutine ", "a Go stack dump, which poolscope does not read"},
    {"<html", "a web page, perhaps an error or a login page; save the dump itself as plain text"},
    {"<!DOCTYPE", "a web page, perhaps an error or a login page; save the dump as plain text"},
    {"\"status\":", "an HTTP error in JSON; Actuator must expose its `threaddump` endpoint"},
    {"java.lang.Thread.State", "a part of a dump without its lines that name the threads"},
    {"Traceback (most recent call last)",
     "a Python traceback of one thread; run `poolscope PID`, or save `py-spy dump --pid PID`"},
    {"[gc", "a garbage collection log; " TAKE_A_DUMP},
    {"[GC ", "a garbage collection log; " TAKE_A_DUMP},
    {".java:", "exception stack traces, which show single threads; " TAKE_A_DUMP},
    {"<?xml", "XML; " TAKE_A_DUMP},
    {"\":", "JSON, but neither jcmd's nor Actuator's; " TAKE_A_DUMP},
};

static bool is_garbled(const char *line)
{
    for (; *line; line++)
        if (g_ascii_iscntrl(*line))
            return true;
    return false;
}

static bool has_time_of_day(const char *line)
{
    for (const char *colon = line; (colon = strchr(colon, ':')); colon++)
        if (strspn(colon + 1, DIGITS) == 2 && colon[3] == ':')
            return true;
    return false;
}

void lookalike_add_line(struct lookalike *lookalike, const char *line)
{
    if (lookalike->lines == LINES_EXAMINED || !*line)
        return;
    lookalike->lines++;
    lookalike->garbled_lines += is_garbled(line);
    lookalike->dated_lines += has_time_of_day(line);
    size_t better = lookalike->best ? lookalike->best - 1 : G_N_ELEMENTS(clues);
    for (unsigned i = 0; i < better; i++) {
        if (strstr(line, clues[i].words)) {
            lookalike->best = i + 1;
            return;
        }
    }
}

const char *lookalike_describe(const struct lookalike *lookalike)
{
    if (lookalike->garbled_lines * 4 > lookalike->lines)
        return "binary data, and is neither a core nor a recording";
    if (lookalike->best)
        return clues[lookalike->best - 1].what;
    if (lookalike->dated_lines * 2 > lookalike->lines)
        return "a log; `kill -3` writes to the JVM's standard output, which may go elsewhere";
    return "other text; " TAKE_A_DUMP;
}

/* `py-spy dump`, and what Python's faulthandler writes. */
#include "formats/dump/importer.h"
#include "formats/dump/scan.h"

#define MOST_RECENT_FIRST " (most recent call first):"
#define FATAL_ERROR "Fatal Python error: "

struct python_text {
    struct dump *dump;
    bool by_py_spy;
    bool started;
    bool after_blank;
    bool unfinished_frame;
};

struct header {
    uint64_t id;
    int tid;
    const char *name;
    size_t name_length;
    const char *status; /* py-spy's; nullptr for faulthandler */
    bool current;
};

static void set_name(struct header *header, const char *name, char closing)
{
    const char *end = name ? strrchr(name, closing) : nullptr;
    header->name = end ? name : "";
    header->name_length = end ? (size_t)(end - name) : 0;
}

static bool parse_header(const char *text, struct header *header)
{
    static const char *const statuses[] = {" (idle", " (active", " (gil", nullptr};
    *header = (struct header){.name = "", .current = *text != 'T'};
    if (scan_done(scan_past(text, "Stack" MOST_RECENT_FIRST)))
        return true;
    const char *number = scan_past(text, "Thread ") ?: scan_past(text, "Current thread ");
    const char *rest = scan_integer(number, &header->id);
    if (rest && g_str_has_suffix(rest, MOST_RECENT_FIRST)) {
        set_name(header, scan_past(rest, " ["), ']');
        return true;
    }
    if (!scan_past_any(rest, statuses))
        return false;
    header->status = rest;
    header->tid = scan_past(number, "0x") ? 0 : scan_int(number);
    set_name(header, scan_after(rest, "): \""), '"');
    return true;
}

static const char *scan_process(const char *text)
{
    uint64_t pid = 0;
    return scan_past(scan_number(scan_past(text, "Process "), 10, &pid), ": ");
}

static const char *find_start(const char *line)
{
    struct header header;
    const char *start =
        strstr(line, MOST_RECENT_FIRST)
            ? scan_find_any(line,
                            (const char *const[]){"Current thread ", "Thread ", "Stack (", nullptr})
            : strstr(line, "Thread ");
    if (start && parse_header(start, &header))
        return start;
    return nullptr;
}

/** What py-spy and faulthandler print above the first thread. */
static void read_preamble(struct dump *dump, const char *text)
{
    const char *version = scan_past(text, "Python v");
    const char *fatal = scan_past(text, FATAL_ERROR);
    if (scan_process(text) && !dump->snapshot->pid) {
        dump->snapshot->pid = scan_int(text + strlen("Process "));
    } else if (version && !dump->snapshot->version) {
        dump->snapshot->version = dump_text_until(dump, version, " ");
    } else if (fatal) {
        static const char *const signals[][2] = {
            {"Segmentation fault", "SIGSEGV"}, {"Aborted", "SIGABRT"},
            {"Bus error", "SIGBUS"},           {"Floating", "SIGFPE"},
            {"Illegal instruction", "SIGILL"},
        };
        for (size_t i = 0; i < G_N_ELEMENTS(signals); i++)
            if (scan_past(fatal, signals[i][0]))
                dump->snapshot->fatal_signal = names_string(dump->names, signals[i][1]);
    }
}

static void *begin(struct dump *dump, const struct import_context *context)
{
    struct python_text *reader = g_new0(struct python_text, 1);
    reader->dump = dump;
    dump->snapshot->runtime = "cpython";
    dump->snapshot->product = names_string(dump->names, "CPython");
    dump->snapshot->waits_unread =
        "a Python dump shows no lock owners; `poolscope PID` on the process does";
    for (const char *const *line = context->lines_before; *line; line++)
        read_preamble(dump, *line);
    dump->headless = dump->snapshot->pid == 0;
    return reader;
}

static bool read_header(struct python_text *reader, const struct header *header)
{
    struct dump *dump = reader->dump;
    bool by_py_spy = header->status != nullptr;
    if (dump_find_thread(dump, header->id) || (reader->started && by_py_spy != reader->by_py_spy))
        return false;
    reader->started = true;
    reader->by_py_spy = by_py_spy;
    struct thread *thread =
        dump_add_thread(dump, header->id, dump_text(dump, header->name, header->name_length));
    thread->tid = header->tid;
    if (by_py_spy) {
        const char *end = strchr(header->status, ')');
        thread->state = scan_past(header->status, " (idle") ? THREAD_WAITING : THREAD_RUNNABLE;
        if (end && scan_past(end - strlen("gil"), "gil"))
            thread->global_lock = GLOBAL_LOCK_HELD;
    } else if (header->current && dump->snapshot->fatal_signal) {
        dump->snapshot->fatal_thread = thread;
    }
    return true;
}

static const struct frame *parse_faulthandler_frame(struct dump *dump, const char *text)
{
    const char *file = scan_past(text, "File \"");
    const char *line = scan_after(file, "\", line ");
    if (!line)
        return nullptr;
    // A traceback, which runs the other way, has a comma before its "in".
    const char *function = scan_past(line + strspn(line, DIGITS "?"), " in ");
    if (!function)
        return nullptr;
    size_t file_length = (size_t)(line - file) - strlen("\", line ");
    return names_frame(dump->names, dump_text_until(dump, function, ""),
                       dump_text(dump, file, file_length), scan_int(line));
}

static const struct frame *parse_py_spy_frame(struct dump *dump, const char *text)
{
    const char *open = g_strrstr(text, " (");
    size_t first_word = strcspn(text, " ");
    // The values of --locals follow a name and a colon, and are application data.
    if (!open || open == text || text[first_word - 1] == ':' || !g_str_has_suffix(text, ")"))
        return nullptr;
    const char *place = open + strlen(" (");
    size_t length = strlen(place) - 1;
    const char *colon = memrchr(place, ':', length);
    int line = colon ? scan_int(colon + 1) : LINE_UNKNOWN;
    const char *file = dump_text(dump, place, line ? (size_t)(colon - place) : length);
    bool python = g_str_has_suffix(file, ".py") || *file == '<';
    if (text + first_word != open && (python || !strpbrk(text, ":<")))
        return nullptr;
    const char *function = dump_text(dump, text, (size_t)(open - text));
    return python || line ? names_frame(dump->names, function, file, line)
                          : names_native_frame(dump->names, function, nullptr, LINE_UNKNOWN, file);
}

static bool read_in_thread(struct python_text *reader, const char *text)
{
    static const char *const remarks[] = {"<no Python frame>", "Garbage-collecting", nullptr};
    struct dump *dump = reader->dump;
    if (scan_done(scan_past(text, "..."))) {
        // After a blank line it stands for threads: faulthandler stops at 100 of them.
        if (reader->after_blank)
            dump->snapshot->incomplete = "faulthandler left threads out; `py-spy dump --pid PID` "
                                         "or `poolscope PID` shows them all";
        dump_end_stack(dump, reader->after_blank ? STACK_COMPLETE : STACK_TOO_DEEP);
        return true;
    }
    const struct frame *frame =
        reader->by_py_spy ? parse_py_spy_frame(dump, text) : parse_faulthandler_frame(dump, text);
    if (frame)
        dump_add_frame(dump, frame);
    return frame || scan_past_any(text, remarks);
}

static bool read_line(void *state, const struct line *line)
{
    static const char *const next_dumps[] = {"Timeout (", FATAL_ERROR, "Python v", nullptr};
    struct python_text *reader = state;
    struct header header;
    bool ours = true;
    if (scan_process(line->text) || scan_past_any(line->text, next_dumps)) {
        reader->dump->closed = true;
        ours = false;
    } else if (parse_header(line->text, &header)) {
        ours = read_header(reader, &header);
    } else if (*line->text) {
        ours = read_in_thread(reader, line->text);
        reader->unfinished_frame = !ours && line->unfinished && !reader->after_blank;
    }
    reader->after_blank = !*line->text;
    return ours;
}

static void finish(void *state)
{
    struct python_text *reader = state;
    if (reader->unfinished_frame)
        dump_cut_off(reader->dump);
    g_free(reader);
}

const struct importer python_text_importer = {find_start, false,  begin,
                                              read_line,  finish, {"Thread ", "most recent"}};

/* jstack, jcmd, kill -3, jhsdb, ThreadMXBean, VisualVM and Actuator: one layout in many accents. */
#include "base/limits.h"
#include "formats/dump/importer.h"
#include "formats/dump/java_frame.h"
#include "formats/dump/jvm_deadlocks.h"
#include "formats/dump/jvm_header.h"
#include "formats/dump/jvm_locks.h"
#include "formats/dump/own_accent.h"
#include "formats/dump/scan.h"
#include "formats/dump/timestamp.h"

#define BANNER "Full thread dump"
#define DEADLOCK_HEADING "Found one Java-level deadlock"
#define STATE_LINE "java.lang.Thread.State:"
#define AGENT_BANNER "Attaching to "

enum {
    PREAMBLE_LINES = 3
};

struct jvm_text {
    struct dump *dump;
    struct java_dump *java;
    GHashTable *frame_cache;
    struct jvm_deadlocks *deadlocks; /* nullptr until the section is met */
    GString *open_header;            /* the start of one whose name has a line end in it */
    unsigned open_header_lines;
    enum jvm_layout layout;
    int stated_pid; /* from the lines before the dump */
    char *version_before;

    bool started;
    bool by_agent;
    bool in_deadlocks;
    bool past_java_threads; /* none of them can be missing from here on */
    bool past_threads;
    bool saw_reference_handler;
    bool saw_vm_addresses;
    bool unfinished_line;

    /* Of the last thread. */
    bool in_synchronizers;
    bool after_blank;
    bool may_be_vm_thread;
    enum thread_state vm_state;
};

static const char *find_start(const char *line)
{
    static const char *const starts[] = {BANNER, DEADLOCK_HEADING, AGENT_BANNER "process ID",
                                         AGENT_BANNER "core", nullptr};
    struct jvm_header header;
    const char *agents = strstr(line, "Thread ");
    return agents && jvm_header_parse(agents, &header) ? agents : scan_find_any(line, starts);
}

static const char *find_plain_start(const char *line)
{
    struct jvm_header header;
    const char *quote = strchr(line, '"');
    // Logs are full of quotes, so after a prefix the name must be all that is left.
    if (!quote ||
        (quote > line && (quote[-1] != ' ' || strchr(quote + 1, '"') != quote + strlen(quote) - 1)))
        return nullptr;
    return jvm_header_parse_plain(quote, &header) ? quote : nullptr;
}

static void *begin(struct dump *dump, const struct import_context *context)
{
    struct jvm_text *reader = g_new0(struct jvm_text, 1);
    reader->dump = dump;
    reader->java = java_dump_new(dump);
    reader->frame_cache = context->frame_cache;
    reader->open_header = g_string_new(nullptr);
    dump->headless = true;

    // jcmd prints "PID:" and the date; Thread.dump_to_file the pid, the date and the version.
    const char *const *before = context->lines_before;
    int64_t ns = 0;
    for (size_t i = 1; i < PREAMBLE_LINES && before[i - 1] && before[i]; i++) {
        const char *after_pid = before[i] + strspn(before[i], DIGITS);
        if (timestamp_scan(before[i - 1], &ns) &&
            scan_done(scan_past(after_pid, i == 1 ? ":" : ""))) {
            reader->stated_pid = scan_int(before[i]);
            reader->version_before = g_strdup(before[0]);
        }
    }
    for (; *before; before++)
        if (scan_past(*before, "OpenJ9 ") && strstr(*before, " - "))
            dump->snapshot->runtime = "openj9";
    return reader;
}

static void read_banner(struct jvm_text *reader, const char *text)
{
    static const char *const kinds[] = {" 64-Bit", " Server VM", " Client VM", " VM", nullptr};
    struct dump *dump = reader->dump;
    dump->snapshot->pid = reader->stated_pid;
    text = scan_past(scan_after(text, "] "), "(") ?: scan_blanks(text);
    const char *kind = scan_find_any(text, kinds);
    if (!kind)
        return;
    dump->snapshot->product = dump_text(dump, text, (size_t)(kind - text));
    if (strstr(text, "J9"))
        dump->snapshot->runtime = "openj9";
    const char *version = scan_after(text, " VM") ?: "";
    java_set_vm_version(dump, version + strspn(version, " ("));
}

/** Completes the last thread, unless that has been done. */
static void end_thread(struct jvm_text *reader, enum stack_end end)
{
    struct thread *thread = reader->dump->thread;
    if (!thread)
        return;
    bool frameless = reader->dump->frames->len == 0;
    thread->internal = frameless && end == STACK_COMPLETE &&
                       (thread->daemon || (reader->may_be_vm_thread && !thread->state));
    if (thread->state == THREAD_UNKNOWN)
        thread->state = reader->vm_state;
    dump_end_stack(reader->dump, end);
}

static bool stack_looks_whole(const struct jvm_text *reader)
{
    const GPtrArray *frames = reader->dump->frames;
    return frames->len > 0 && java_frame_is_entry(frames->pdata[frames->len - 1]);
}

static bool starts_next_dump(const struct jvm_text *reader, const struct jvm_header *header)
{
    const struct java_dump *java = reader->java;
    if (!java->last)
        return reader->in_deadlocks && !reader->by_agent;
    bool plain = header->layout == LAYOUT_PLAIN;
    if (reader->past_threads || reader->in_deadlocks ||
        (!plain && header->layout != reader->layout))
        return true;
    // Names are not unique, and in a dump that has been edited ids need not be either.
    const struct java_thread *first = java->threads->pdata[0];
    const struct thread *twin = dump_find_thread(reader->dump, header->id);
    if (twin && (plain || !reader->dump->headless) && !reader->past_java_threads)
        return twin == first->thread && twin->name != java->last->thread->name;
    if (twin)
        return true;
    // Where the newest thread comes first, main or the Reference Handler is the last.
    return reader->dump->headless && header->has_java_id && java->last->thread->id <= 2 &&
           java->last->thread->id < first->thread->id && first->thread->id < header->id;
}

static void read_first_header(struct jvm_text *reader, const struct jvm_header *header)
{
    struct java_dump *java = reader->java;
    reader->layout = header->layout;
    java->one_instant =
        header->layout != LAYOUT_JCMD && header->layout != LAYOUT_PLAIN && !java->by_poolscope;
    java->shows_virtual_threads = header->layout == LAYOUT_JCMD || java->by_poolscope;
    java->shows_synchronizers = header->layout == LAYOUT_MXBEAN || java->by_poolscope;
    java->shows_locks = header->layout == LAYOUT_JCMD
                            ? header->state != THREAD_UNKNOWN
                            : header->layout != LAYOUT_AGENT && header->layout != LAYOUT_PLAIN;
    if (java->by_poolscope && scan_past_any(reader->dump->snapshot->runtime,
                                            (const char *const[]){"native", "cpython", nullptr}))
        java->shows_locks = false; // until a line does
    if (header->layout == LAYOUT_JCMD && reader->stated_pid) {
        reader->dump->headless = false;
        reader->dump->snapshot->pid = reader->stated_pid;
        java_set_version(reader->dump, reader->version_before);
    }
}

static void read_hotspot_header(struct jvm_text *reader, const struct jvm_header *header)
{
    struct java_thread *record = reader->java->last;
    reader->saw_vm_addresses |= header->vm_address != 0;
    record->in_vm_wait = strstr(header->rest, "in Object.wait") != nullptr;
    if (strstr(header->rest, "waiting for monitor entry"))
        reader->vm_state = THREAD_BLOCKED;
    else if (strstr(header->rest, " runnable"))
        reader->vm_state = THREAD_RUNNABLE;
    // Only Java threads have a stack address in brackets.
    reader->may_be_vm_thread = !header->has_java_id && !strchr(header->rest, '[');

    if (strcmp(record->thread->name, "VM Thread") == 0) {
        reader->past_java_threads = true;
    } else if (strcmp(record->thread->name, "Reference Handler") == 0) {
        // It starts with the JVM and never ends.
        reader->saw_reference_handler = true;
        reader->dump->uptime_ns = header->elapsed_ns;
        if (header->vm_address && header->tid)
            reader->dump->identity = hash_pair(header->vm_address, (uint64_t)header->tid);
    }
}

static struct java_thread *start_thread(struct jvm_text *reader, uint64_t id, const char *name)
{
    end_thread(reader, STACK_COMPLETE);
    reader->in_synchronizers = reader->in_deadlocks = reader->may_be_vm_thread = false;
    reader->vm_state = THREAD_UNKNOWN;
    return java_dump_add_thread(reader->java, id, name);
}

static bool read_header(struct jvm_text *reader, const struct jvm_header *header)
{
    if (starts_next_dump(reader, header))
        return false;
    if (!reader->java->last)
        read_first_header(reader, header);
    const char *name = dump_text(reader->dump, header->name, header->name_length);
    struct thread *thread = start_thread(reader, header->id, name)->thread;
    thread->tid = header->tid;
    thread->daemon = header->daemon || header->is_virtual;
    thread->is_virtual = header->is_virtual;
    thread->state = header->state;
    thread->cpu_ns = header->cpu_ns;
    if (header->layout == LAYOUT_HOTSPOT)
        read_hotspot_header(reader, header);
    else
        jvm_locks_read_after_state(reader->java, header->rest);
    return true;
}

static bool read_possible_header(struct jvm_text *reader, const char *text)
{
    struct jvm_header header;
    GString *open = reader->open_header;
    if (jvm_header_parse(text, &header)) {
        g_string_truncate(open, 0);
        return read_header(reader, &header);
    }
    bool may_start = jvm_header_may_start(text) && !reader->in_deadlocks;
    if (may_start && jvm_header_parse_plain(text, &header)) {
        if (reader->layout == LAYOUT_PLAIN && starts_next_dump(reader, &header))
            reader->dump->closed = true;
        if (header.state != THREAD_UNKNOWN)
            return read_header(reader, &header);
    }
    if (may_start) {
        g_string_assign(open, text);
        reader->open_header_lines = 1;
        return false;
    }
    if (open->len == 0 || open->len > MAX_HEADER_BYTES ||
        reader->open_header_lines++ >= MAX_HEADER_LINES)
        return false;
    // After a whole name, the line was wrapped.
    g_string_append_printf(open, "%c%s", open->str[open->len - 1] == '"' ? ' ' : '\n', text);
    return jvm_header_parse(open->str, &header) && read_header(reader, &header);
}

static bool add_frame(struct jvm_text *reader, const struct frame *frame)
{
    if (frame && reader->in_deadlocks)
        jvm_deadlocks_add_frame(reader->deadlocks, frame);
    else if (frame)
        dump_add_frame(reader->dump, frame);
    return frame != nullptr;
}

/** A frame without its "at": the agent's, jcmd's in JDK 21, or one of a wrapped line. */
static bool read_bare_frame(struct jvm_text *reader, const char *text)
{
    if (strstr(text, "@bci="))
        return add_frame(reader, java_frame_parse(reader->dump, reader->frame_cache,
                                                  scan_past(text, "- ") ?: text));
    return add_frame(reader, java_frame_parse_bare(reader->dump, reader->frame_cache, text));
}

static bool read_thread_line(struct jvm_text *reader, const char *text)
{
    static const char *const remarks[] = {
        "Carrying virtual thread", "JavaThread state:", "No compile task", "Compiling:", nullptr};
    struct java_thread *record = reader->java->last;
    const char *state = scan_past(text, STATE_LINE);
    uint64_t id = 0;
    if (state) {
        record->thread->state = java_state_parse(scan_blanks(state));
        jvm_locks_read_after_state(reader->java, state);
    } else if (scan_number(scan_past(text, "Mounted virtual thread #"), 10, &id)) {
        struct java_thread *mounted = start_thread(reader, id, nullptr);
        mounted->carrier_id = record->thread->id;
        mounted->thread->is_virtual = mounted->thread->daemon = true;
    } else if (scan_past(text, "...") || scan_past(text, "\u2026")) {
        end_thread(reader, own_stack_end(text));
    } else {
        return jvm_locks_read_line(reader->java, text, &reader->in_synchronizers) ||
               scan_past_any(text, remarks) || read_bare_frame(reader, text);
    }
    return true;
}

/** The lines before, between and after the threads. */
static bool read_outer_line(struct jvm_text *reader, const char *text)
{
    struct dump *dump = reader->dump;
    if (!reader->started && scan_past(text, BANNER)) {
        dump->headless = false;
        read_banner(reader, text + strlen(BANNER));
        reader->java->by_poolscope = own_read_banner(dump, text);
    } else if (!reader->started && scan_past(text, AGENT_BANNER)) {
        dump->headless = false;
        reader->by_agent = true;
        dump->snapshot->pid = scan_int(scan_after(text, "process ID "));
    } else if (reader->by_agent && scan_past(text, "JVM version is ")) {
        java_set_vm_version(dump, text + strlen("JVM version is "));
    } else if (scan_past(text, "JNI global ref") || scan_past(text, "<EndOfDump>")) {
        end_thread(reader, STACK_COMPLETE);
        reader->past_java_threads = reader->past_threads = true;
    } else if (scan_past(text, DEADLOCK_HEADING)) {
        end_thread(reader, STACK_COMPLETE);
        reader->past_java_threads |= reader->java->last != nullptr;
        reader->deadlocks = reader->deadlocks ?: jvm_deadlocks_new(reader->java);
        reader->in_deadlocks = true;
        return jvm_deadlocks_read_line(reader->deadlocks, text);
    } else {
        return reader->in_deadlocks &&
               (jvm_deadlocks_read_line(reader->deadlocks, text) || scan_past(text, "- "));
    }
    return true;
}

/** A log line in the middle of a stack does no harm, unless it brings frames of its own. */
static void pass_foreign_line(struct jvm_text *reader, const char *text)
{
    static const char *const throwables[] = {"Exception", "Error", "Throwable", nullptr};
    int64_t ns = 0;
    if (reader->after_blank && (reader->dump->frames->len == 0 || stack_looks_whole(reader)))
        end_thread(reader, STACK_COMPLETE);
    const char *thrown = scan_find_any(text, throwables);
    if (thrown && !strchr(thrown, '('))
        end_thread(reader, reader->after_blank ? STACK_COMPLETE : STACK_BROKEN);
    if (reader->dump->headless && scan_done(timestamp_scan(text, &ns)))
        reader->dump->closed = true;
}

static bool read_text(struct jvm_text *reader, const char *text)
{
    const char *frame = scan_past(text, "at ");
    if (frame && (reader->dump->thread || reader->in_deadlocks))
        return add_frame(
            reader, reader->java->by_poolscope
                        ? own_frame_parse(reader->dump, frame)
                        : java_frame_parse(reader->dump, reader->frame_cache, scan_blanks(frame)));
    struct jvm_header header;
    if (reader->open_header->len > 0 && scan_past(text, STATE_LINE) &&
        jvm_header_parse_plain(reader->open_header->str, &header))
        read_header(reader, &header);
    bool in_thread = reader->java->last && !reader->in_deadlocks && !reader->past_threads;
    bool named = jvm_header_may_start(text);
    return (in_thread && !named && read_thread_line(reader, text)) ||
           read_possible_header(reader, text) || read_outer_line(reader, text);
}

static bool read_line(void *state, const struct line *line)
{
    struct jvm_text *reader = state;
    if (!*line->text) {
        reader->after_blank = true;
        return true;
    }
    bool ours = read_text(reader, line->text);
    if (ours) {
        g_string_truncate(reader->open_header, 0);
        reader->after_blank = false;
    } else {
        pass_foreign_line(reader, line->text);
    }
    reader->unfinished_line = line->unfinished && (ours || reader->open_header->len > 0);
    reader->started = true;
    return ours;
}

static bool is_cut_off(const struct jvm_text *reader)
{
    if (reader->past_java_threads || !reader->java->last)
        return false;
    if (reader->saw_vm_addresses && !reader->by_agent)
        return true;
    // The other layouts mark no end, so only a last thread that is not whole gives a cut away.
    if (reader->unfinished_line &&
        (reader->open_header->len > 0 || (reader->layout != LAYOUT_MXBEAN && reader->dump->thread &&
                                          !reader->in_synchronizers && !stack_looks_whole(reader))))
        return true;
    if (!reader->dump->thread || reader->after_blank || reader->in_synchronizers)
        return false;
    return reader->dump->frames->len > 0 && !stack_looks_whole(reader);
}

static void finish(void *state)
{
    struct jvm_text *reader = state;
    struct dump *dump = reader->dump;
    bool cut_off = is_cut_off(reader);
    bool whole = reader->after_blank || reader->in_synchronizers || stack_looks_whole(reader);
    end_thread(reader, cut_off && !whole ? STACK_CUT_OFF : STACK_COMPLETE);
    if (cut_off)
        dump_cut_off(dump);
    if (dump->headless && reader->layout == LAYOUT_HOTSPOT && !reader->saw_reference_handler)
        dump->snapshot->incomplete = "this is only a part of a dump, so threads may be missing";
    else if (dump->headless && reader->layout == LAYOUT_HOTSPOT)
        dump_note(dump, "the dump's first lines are missing, and perhaps some threads with them");
    jvm_deadlocks_finish(reader->deadlocks);
    java_dump_finish(reader->java);
    g_string_free(reader->open_header, TRUE);
    g_free(reader->version_before);
    g_free(reader);
}

const struct importer jvm_text_importer = {
    find_start, false,  begin,
    read_line,  finish, {BANNER, DEADLOCK_HEADING, AGENT_BANNER, "(state = "}};
const struct importer jvm_header_importer = {jvm_header_find, false,  begin,
                                             read_line,       finish, {nullptr}};
const struct importer plain_java_importer = {find_plain_start, true,   begin,
                                             read_line,        finish, {nullptr}};

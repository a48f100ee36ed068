/* OpenJ9's and IBM's javacore files, where a tag starts every line. */
#include "base/clock.h"
#include "formats/dump/importer.h"
#include "formats/dump/java_dump.h"
#include "formats/dump/java_frame.h"
#include "formats/dump/scan.h"
#include "formats/dump/timestamp.h"

/** A thread that wants a monitor, from the LOCKS section, which comes before the threads. */
struct claim {
    uint64_t waiter;
    struct java_lock lock;
    uint64_t owner;
};

struct javacore {
    struct dump *dump;
    struct java_dump *java;
    GHashTable *frame_cache;
    GArray *claims;
    struct claim monitor;       /* that the LOCKS section is about */
    struct claim deadlock;      /* the link that its deadlock report is about */
    struct java_thread *thread; /* that the lines are about; nullptr for one listed twice */
    bool started;
    bool in_threads;
    bool past_threads;
};

static const char *find_start(const char *line)
{
    const char *tag = strstr(line, "0SECTION ");
    if (tag)
        return scan_find_any(tag, (const char *const[]){"TITLE", "LOCKS", "THREADS", nullptr})
                   ? tag
                   : nullptr;
    return scan_find_any(line, (const char *const[]){"3XMTHREADINFO ", "2XMFULLTHDDUMP ", nullptr});
}

static void *begin(struct dump *dump, const struct import_context *context)
{
    struct javacore *reader = g_new0(struct javacore, 1);
    reader->dump = dump;
    reader->java = java_dump_new(dump);
    reader->java->one_instant = reader->java->shows_locks = true;
    reader->java->shows_synchronizers = true;
    reader->frame_cache = context->frame_cache;
    reader->claims = ARRAY_OF(struct claim);
    dump->snapshot->runtime = "openj9";
    return reader;
}

/** The VM's address for the thread that @text names, which the sections know it by; or 0. */
static uint64_t thread_address(const char *text)
{
    const char *after_name = text ? strrchr(text, '"') : nullptr;
    const char *address = scan_after(after_name, "J9VMThread:")
                              ?: scan_after(after_name, "sys_thread_t:")
                              ?: scan_after(after_name, "TID:")
                              ?: scan_after(after_name, "(");
    uint64_t value = 0;
    scan_number(address, 16, &value);
    return value;
}

static void read_date(struct javacore *reader, const char *text)
{
    timestamp_scan(scan_blanks(scan_past(text, "Date:")), &reader->dump->snapshot->wall_time_ns);
}

static void read_preparation(struct javacore *reader, const char *text)
{
    reader->java->one_instant = strstr(text, "exclusive_vm_access") != nullptr;
}

static void read_version(struct javacore *reader, const char *text)
{
    java_set_version(reader->dump, scan_after(text, "RE "));
}

static void read_pid(struct javacore *reader, const char *text)
{
    reader->dump->snapshot->pid = scan_int(scan_after(text, ": "));
}

static void read_start_time(struct javacore *reader, const char *text)
{
    reader->dump->identity = g_str_hash(text);
}

static void read_monitor(struct javacore *reader, const char *text)
{
    reader->monitor.lock = java_lock_parse(reader->dump, text);
    reader->monitor.owner = thread_address(text);
}

static void read_system_monitor(struct javacore *reader, const char *)
{
    reader->monitor = (struct claim){};
}

static void read_waiter(struct javacore *reader, const char *text)
{
    reader->monitor.waiter = thread_address(text);
    if (reader->monitor.lock.address)
        g_array_append_val(reader->claims, reader->monitor);
}

static void read_deadlocked_thread(struct javacore *reader, const char *text)
{
    reader->deadlock.owner = thread_address(text);
    if (reader->deadlock.lock.address)
        g_array_append_val(reader->claims, reader->deadlock);
    reader->deadlock = (struct claim){.waiter = reader->deadlock.owner};
}

static void read_deadlocked_lock(struct javacore *reader, const char *text)
{
    reader->deadlock.lock = java_lock_parse(reader->dump, text);
}

static enum thread_state state_of(const char *letters)
{
    // "CW" and "P" leave open whether the wait is timed, which the stack then tells.
    if (scan_past(letters, "R"))
        return THREAD_RUNNABLE;
    return scan_past(letters, "B") || scan_past(letters, "MW") ? THREAD_BLOCKED : THREAD_UNKNOWN;
}

static void read_thread(struct javacore *reader, const char *text)
{
    struct dump *dump = reader->dump;
    dump_end_stack(dump, STACK_COMPLETE);
    reader->in_threads = true;
    const char *end = strrchr(text, '"');
    bool named = *text == '"' && end > text;
    uint64_t id = thread_address(text);
    if (id && dump_find_thread(dump, id)) {
        reader->thread = nullptr;
        return;
    }
    const char *name = named ? dump_text(dump, text + 1, (size_t)(end - text - 1)) : nullptr;
    reader->thread = java_dump_add_thread(reader->java, id, name);
    struct thread *thread = reader->thread->thread;
    thread->internal = !named;
    thread->state = state_of(scan_after(end, "state:"));
    thread->tid = scan_int(scan_after(end, "native ID:"));
    scan_number(scan_after(end, "java/lang/Thread:"), 16, &reader->thread->object);
}

static void read_java_thread(struct javacore *reader, const char *text)
{
    reader->thread->thread->daemon = strstr(text, "isDaemon:true") != nullptr;
}

static void read_native_thread(struct javacore *reader, const char *text)
{
    reader->thread->thread->tid = scan_int(scan_after(text, "native thread ID:"));
}

static void read_cpu(struct javacore *reader, const char *text)
{
    const char *total = scan_after(text, "total: ");
    double seconds = total ? g_ascii_strtod(total, nullptr) : -1;
    if (seconds >= 0 && seconds < 9e9)
        reader->thread->thread->cpu_ns = (int64_t)(seconds * (double)NS_PER_S + 0.5);
}

static void read_block(struct javacore *reader, const char *text)
{
    struct java_thread *record = reader->thread;
    record->awaited = java_lock_parse(reader->dump, scan_after(text, "on: "));
    record->parked = scan_past(text, "Parked") != nullptr;
    record->entering = scan_past(text, "Blocked") != nullptr;
    record->owner_id = thread_address(text);
}

static void read_frame(struct javacore *reader, const char *text)
{
    text = scan_past(text, "at ");
    const struct frame *frame =
        text ? java_frame_parse_slashed(reader->dump, reader->frame_cache, text) : nullptr;
    if (frame)
        dump_add_frame(reader->dump, frame);
}

static void read_entered_lock(struct javacore *reader, const char *text)
{
    java_dump_hold_monitor(
        reader->java, java_lock_parse(reader->dump, scan_after(text, "entered lock: ")), nullptr);
}

static void read_end_of_threads(struct javacore *reader, const char *)
{
    reader->past_threads |= reader->in_threads;
    reader->thread = nullptr;
}

static const struct {
    const char *tag;
    void (*read)(struct javacore *reader, const char *text);
    bool of_thread;
} tags[] = {
    {"4XESTACKTRACE ", read_frame, true},
    {"5XESTACKTRACE ", read_entered_lock, true},
    {"3XMTHREADINFO ", read_thread, false},
    {"3XMJAVALTHREAD ", read_java_thread, true},
    {"3XMTHREADINFO1 ", read_native_thread, true},
    {"3XMCPUTIME ", read_cpu, true},
    {"3XMTHREADBLOCK ", read_block, true},
    {"1XMTHDSUMMARY ", read_end_of_threads, false},
    {"0SECTION ", read_end_of_threads, false},
    {"1TIDATETIME ", read_date, false},
    {"1TIPREPSTATE ", read_preparation, false},
    {"1CIJAVAVERSION ", read_version, false},
    {"1CIPROCESSID ", read_pid, false},
    {"1CISTARTTIME ", read_start_time, false},
    {"3LKMONOBJECT ", read_monitor, false},
    {"2LKREGMON ", read_system_monitor, false},
    {"3LKWAITER ", read_waiter, false},
    {"2LKDEADLOCKTHR ", read_deadlocked_thread, false},
    {"4LKDEADLOCKOBJ ", read_deadlocked_lock, false},
};

static bool read_line(void *state, const struct line *line)
{
    struct javacore *reader = state;
    const char *text = line->text;
    if (!*text || scan_past(text, "NULL")) {
        if (strstr(text, "END OF DUMP"))
            reader->past_threads = reader->dump->closed = true;
        return true;
    }
    bool titled = scan_past(scan_blanks(scan_past(text, "0SECTION")), "TITLE");
    if (!g_ascii_isdigit(text[0]) || !g_ascii_isupper(text[1]) || (titled && reader->started))
        return false;
    if (!reader->started)
        reader->dump->headless = !titled;
    reader->started = true;
    for (size_t i = 0; i < G_N_ELEMENTS(tags); i++) {
        const char *rest = scan_past(text, tags[i].tag);
        if (rest && (reader->thread || !tags[i].of_thread))
            tags[i].read(reader, scan_blanks(rest));
    }
    return true;
}

static void apply_claims(struct javacore *reader)
{
    FOR_EACH_VALUE (struct claim, claim, reader->claims) {
        const struct thread *waiter = dump_find_thread(reader->dump, claim->waiter);
        struct java_thread *record = waiter ? reader->java->threads->pdata[waiter->index] : nullptr;
        if (!record || !claim->waiter || (record->awaited.address && record->owner_id))
            continue;
        record->awaited = claim->lock;
        record->owner_id = claim->owner;
        record->entering = true;
    }
}

/** The VM's addresses are used again by later threads, and anonymous threads have none. */
static void make_ids_last(struct snapshot *snapshot)
{
    FOR_EACH (struct thread, thread, snapshot->threads) {
        thread->internal |= thread->daemon && thread->stack->depth == 0;
        thread->id = hash_pair(thread->id, (uint64_t)thread->tid);
    }
}

static void finish(void *state)
{
    struct javacore *reader = state;
    if (!reader->past_threads)
        dump_cut_off(reader->dump);
    apply_claims(reader);
    java_dump_finish(reader->java);
    make_ids_last(reader->dump->snapshot);
    g_array_unref(reader->claims);
    g_free(reader);
}

const struct importer javacore_importer = {
    find_start, false, begin, read_line, finish, {"0SECTION", "3XMTHREADINFO", "2XMFULLTHDDUMP"}};

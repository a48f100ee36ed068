/* What Hadoop, HBase and their relatives log and serve at /stacks. */
#include "formats/dump/importer.h"
#include "formats/dump/java_dump.h"
#include "formats/dump/java_frame.h"
#include "formats/dump/scan.h"

#define BANNER "Process Thread Dump:"

struct hadoop_text {
    struct java_dump *java;
    GHashTable *frame_cache;
    bool started;
    uint64_t stated_threads;
};

static const char *find_start(const char *line)
{
    return strstr(line, BANNER);
}

static void *begin(struct dump *dump, const struct import_context *context)
{
    struct hadoop_text *reader = g_new0(struct hadoop_text, 1);
    reader->java = java_dump_new(dump);
    reader->java->shows_locks = true;
    reader->frame_cache = context->frame_cache;
    return reader;
}

/** It prints only the top of a stack, and does not say when there is more. */
static void end_thread(struct dump *dump)
{
    const GPtrArray *frames = dump->frames;
    bool whole = frames->len == 0 || java_frame_is_entry(frames->pdata[frames->len - 1]);
    dump_end_stack(dump, whole ? STACK_COMPLETE : STACK_TOO_DEEP);
}

static bool read_thread_line(struct hadoop_text *reader, const char *text)
{
    static const char *const remarks[] = {
        "Blocked count:", "Waited count:", "Blocked time:", "Waited time:", "Stack:", nullptr};
    struct dump *dump = reader->java->dump;
    struct java_thread *record = reader->java->last;
    const char *state = scan_past(text, "State: ");
    const char *lock = scan_past(text, "Waiting on ") ?: scan_past(text, "Blocked on ");
    if (state) {
        record->thread->state = java_state_parse(state);
    } else if (lock) {
        record->awaited = java_lock_parse(dump, lock);
    } else if (!scan_number(scan_past(text, "Blocked by "), 10, &record->owner_id) &&
               !scan_past_any(text, remarks)) {
        const struct frame *frame = java_frame_parse_bare(dump, reader->frame_cache, text);
        if (!frame)
            return false;
        dump_add_frame(dump, frame);
    }
    return true;
}

static bool read_line(void *state, const struct line *line)
{
    struct hadoop_text *reader = state;
    struct dump *dump = reader->java->dump;
    const char *text = line->text;
    uint64_t number = 0;
    const char *name = scan_past(scan_number(scan_past(text, "Thread "), 10, &number), " (");
    if (!reader->started || !*text) {
        reader->started = true;
    } else if (name && g_str_has_suffix(name, "):")) {
        end_thread(dump);
        java_dump_add_thread(reader->java, number, dump_text(dump, name, strlen(name) - 2));
    } else if (scan_done(scan_past(scan_number(text, 10, &number), " active threads"))) {
        reader->stated_threads = number;
    } else if (!dump->thread || !read_thread_line(reader, text)) {
        dump->closed |= dump->thread && dump->snapshot->threads->len >= reader->stated_threads;
        return false;
    }
    return true;
}

static void finish(void *state)
{
    struct hadoop_text *reader = state;
    struct dump *dump = reader->java->dump;
    end_thread(dump);
    // The count is taken first, and a few threads can end before their turn.
    if (dump->snapshot->threads->len < reader->stated_threads - reader->stated_threads / 10)
        dump_cut_off(dump);
    java_dump_finish(reader->java);
    g_free(reader);
}

const struct importer hadoop_text_importer = {find_start, false,  begin,
                                              read_line,  finish, {"Dump:"}};

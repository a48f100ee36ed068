#include "formats/dump/dump.h"

#include <string.h>

#include "base/limits.h"
#include "base/text.h"

struct dump *dump_new(struct names *names, uint64_t line)
{
    struct dump *dump = g_new0(struct dump, 1);
    dump->snapshot = snapshot_new();
    dump->snapshot->executors_unread = "a text dump shows no queues, limits or task counts";
    dump->snapshot->locals_unread = "a text dump shows no thread-locals";
    dump->names = names;
    dump->line = line;
    dump->uptime_ns = UNKNOWN;
    dump->frames = g_ptr_array_new();
    dump->by_id = address_table_new(nullptr);
    return dump;
}

void dump_free(struct dump *dump)
{
    if (!dump)
        return;
    snapshot_free(dump->snapshot);
    g_ptr_array_unref(dump->frames);
    g_hash_table_unref(dump->by_id);
    g_free(dump);
}

const char *dump_text(struct dump *dump, const char *text, size_t length)
{
    char *safe = text_sanitise(text, MIN(length, MAX_SENTENCE_BYTES));
    text_redact_urls(safe);
    if (length > MAX_NAME_CHARS && g_utf8_strlen(safe, -1) > MAX_NAME_CHARS)
        *g_utf8_offset_to_pointer(safe, MAX_NAME_CHARS) = '\0';
    return names_take(dump->names, safe);
}

const char *dump_text_until(struct dump *dump, const char *text, const char *stops)
{
    return dump_text(dump, text, strcspn(text, stops));
}

struct thread *dump_find_thread(const struct dump *dump, uint64_t id)
{
    return g_hash_table_lookup(dump->by_id, as_key(id));
}

struct thread *dump_add_thread(struct dump *dump, uint64_t id, const char *name)
{
    dump_end_stack(dump, STACK_COMPLETE);
    struct thread *thread = snapshot_add_thread(dump->snapshot);
    thread->id = dump_find_thread(dump, id) ? hash_pair(id, thread->index) : id;
    thread->name = name ? name : names_string(dump->names, "");
    thread->unnamed = !*thread->name;
    g_hash_table_insert(dump->by_id, as_key(thread->id), thread);
    dump->thread = thread;
    if (dump->snapshot->threads->len >= MAX_THREADS) {
        dump->snapshot->incomplete = "the dump has more threads than poolscope reads";
        dump->closed = true;
    }
    return thread;
}

void dump_add_frame(struct dump *dump, const struct frame *frame)
{
    if (dump->thread && dump->frames->len <= MAX_STACK_DEPTH)
        g_ptr_array_add(dump->frames, (gpointer)frame);
}

void dump_end_stack(struct dump *dump, enum stack_end end)
{
    if (!dump->thread)
        return;
    unsigned depth = MIN(dump->frames->len, MAX_STACK_DEPTH);
    dump->thread->stack = names_stack(dump->names, (const struct frame *const *)dump->frames->pdata,
                                      depth, depth < dump->frames->len ? STACK_TOO_DEEP : end);
    dump->thread = nullptr;
    g_ptr_array_set_size(dump->frames, 0);
}

void dump_cut_off(struct dump *dump)
{
    dump_end_stack(dump, STACK_CUT_OFF);
    dump->snapshot->incomplete = "the dump is cut off, so threads may be missing";
}

void dump_note(struct dump *dump, const char *note)
{
    add_once(dump->snapshot->notes, names_string(dump->names, note));
}

#include "formats/dump/java_dump.h"

#include "formats/dump/java_frame.h"
#include "formats/dump/java_stack.h"
#include "formats/dump/java_waits.h"
#include "formats/dump/scan.h"

#define WITH_LOCKS "`jcmd PID Thread.print -l`"

#define NO_OWNERS                                                                                  \
    "threads wait for java.util.concurrent locks whose owners this dump does not "                 \
    "show; " WITH_LOCKS " does"

struct java_dump *java_dump_new(struct dump *dump)
{
    struct java_dump *java = g_new0(struct java_dump, 1);
    java->dump = dump;
    java->threads = g_ptr_array_new_with_free_func(g_free);
    java->holds = ARRAY_OF(struct java_hold);
    dump->snapshot->runtime = "hotspot";
    return java;
}

struct java_thread *java_dump_add_thread(struct java_dump *java, uint64_t id, const char *name)
{
    java->last = g_new0(struct java_thread, 1);
    java->last->thread = dump_add_thread(java->dump, id, name);
    g_ptr_array_add(java->threads, java->last);
    return java->last;
}

static void hold(struct java_dump *java, struct java_lock lock, bool synchronizer)
{
    struct java_hold held = {java->last, lock.address, synchronizer};
    if (java->last && lock.address)
        g_array_append_val(java->holds, held);
}

void java_dump_hold_monitor(struct java_dump *java, struct java_lock lock,
                            const struct frame *frame)
{
    hold(java, lock, false);
    if (java->last && !java->last->innermost_monitor.address) {
        java->last->innermost_monitor = lock;
        java->last->innermost_monitor_frame = frame;
    }
}

void java_dump_hold_synchronizer(struct java_dump *java, struct java_lock lock)
{
    hold(java, lock, true);
}

struct java_lock java_lock_parse(struct dump *dump, const char *text)
{
    struct java_lock lock = {};
    if (!text)
        return lock;
    text += strspn(text, " <");
    text = scan_past(text, "(a ") ?: text;
    size_t length = strcspn(text, " @>),");
    if (text[length] == '@') {
        scan_number(text + length + 1, 16, &lock.address);
        lock.type = java_class_name(dump, text, length);
    } else if (scan_number(text, 16, &lock.address) == text + length) {
        const char *type = scan_after(text, "(a ") ?: scan_after(text, ", a ");
        lock.type = type ? java_class_name(dump, type, strcspn(type, ")")) : nullptr;
    } else {
        lock.address = 0;
    }
    return lock;
}

enum thread_state java_state_parse(const char *text)
{
    for (enum thread_state state = THREAD_RUNNABLE; state <= THREAD_TIMED_WAITING; state++)
        if (scan_past(text, thread_state_name(state)))
            return state;
    return THREAD_UNKNOWN;
}

void java_set_version(struct dump *dump, const char *text)
{
    if (text && g_ascii_isdigit(*text))
        dump->snapshot->version = dump_text(dump, text, strspn(text, DIGITS "._"));
}

void java_set_vm_version(struct dump *dump, const char *version)
{
    // Up to JDK 8 it is HotSpot's own version, such as 25.402-b06, which is not JDK 25.
    uint64_t major = 0;
    uint64_t update = 0;
    const char *minor = scan_past(scan_number(version, 10, &major), ".");
    if (!scan_past(scan_number(minor, 10, &update), "-b")) {
        java_set_version(dump, version);
    } else if (major == 25) {
        dump->snapshot->version =
            names_take(dump->names, g_strdup_printf("1.8.0_%" G_GUINT64_FORMAT, update));
    } else {
        dump->snapshot->version = names_string(dump->names, major > 20 ? "1.7" : "1.6");
    }
}

static void settle_thread(struct java_dump *java, struct java_thread *record)
{
    struct thread *thread = record->thread;
    enum thread_state shown = java_stack_state(thread->stack);
    if (thread->state == THREAD_UNKNOWN)
        thread->state = shown == THREAD_UNKNOWN && record->in_vm_wait ? THREAD_WAITING : shown;
    if (!thread->is_virtual)
        return;
    const struct thread *carrier = dump_find_thread(java->dump, record->carrier_id);
    thread->carrier = record->carrier_id && carrier && !carrier->is_virtual ? carrier : nullptr;
    thread->pin = java_stack_pin(thread->stack, &thread->pin_frame);
    if (thread->pin == PIN_MONITOR)
        thread->pin_frame = record->innermost_monitor_frame;
}

static void note_what_is_missing(struct java_dump *java)
{
    struct dump *dump = java->dump;
    bool carriers = false;
    bool shortened = false;
    bool ownerless = false;
    FOR_EACH (struct java_thread, record, java->threads) {
        const struct thread *thread = record->thread;
        carriers |=
            java_stack_carries(thread->stack) || scan_past(thread->name, "VirtualThread-un");
        shortened |= thread->stack->end == STACK_TOO_DEEP && thread->stack->depth < 100;
        ownerless |= record->parked && thread->wait && thread->wait->kind == WAIT_LOCK &&
                     thread->wait->edges->len == 0;
    }
    if (!java->shows_locks)
        dump->snapshot->waits_unread = "this kind of dump shows no locks; " WITH_LOCKS " does";
    // A JVM that stops its threads for a dump also looks for cycles among those locks.
    else if (ownerless && !java->shows_synchronizers && java->one_instant)
        dump_note(dump, NO_OWNERS);
    else if (ownerless && !java->shows_synchronizers)
        dump->snapshot->waits_unread = NO_OWNERS;
    if (carriers && !java->shows_virtual_threads)
        dump_note(dump, "the process has virtual threads, which this dump leaves out; `jcmd PID "
                        "Thread.dump_to_file -format=json FILE` shows them");
    if (shortened)
        dump_note(dump, "this dump keeps only the top of each stack; " WITH_LOCKS " keeps all");
}

void java_dump_finish(struct java_dump *java)
{
    dump_end_stack(java->dump, STACK_COMPLETE);
    FOR_EACH (struct java_thread, record, java->threads)
        settle_thread(java, record);
    java_waits_derive(java);
    FOR_EACH (struct thread, thread, java->dump->snapshot->threads) {
        thread->wait_timed = thread->state == THREAD_TIMED_WAITING;
        thread->still = java->one_instant && (thread->wait || thread->state > THREAD_RUNNABLE);
    }
    note_what_is_missing(java);
    g_ptr_array_unref(java->threads);
    g_array_unref(java->holds);
    g_free(java);
}

#include "formats/dump/json_threads.h"

#include "formats/dump/java_frame.h"
#include "formats/dump/scan.h"

/* java.lang.StackTraceElement's line number for a native method. */
enum {
    NATIVE_METHOD_LINE = -2
};

static const char *string_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static const char *text_at(struct dump *dump, const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_is_string(value)
               ? dump_text(dump, json_string_value(value), json_string_length(value))
               : nullptr;
}

/** 0 for none. jcmd writes its numbers as strings. */
static uint64_t id_at(const json_t *object, const char *key)
{
    double number = json_number_value(json_object_get(object, key));
    uint64_t id = number > 0 && number < 0x1p63 ? (uint64_t)number : 0;
    scan_number(string_at(object, key), 10, &id);
    return id;
}

static const struct frame *frame_at_depth(const struct dump *dump, const json_t *depth)
{
    json_int_t at = json_integer_value(depth);
    return at >= 0 && at < dump->frames->len ? dump->frames->pdata[at] : nullptr;
}

static void read_jcmd_locks(struct java_dump *java, const json_t *object)
{
    struct dump *dump = java->dump;
    struct java_thread *record = java->last;
    const json_t *blocker = json_object_get(object, "parkBlocker");
    record->parked = blocker != nullptr;
    record->entering = string_at(object, "blockedOn") != nullptr;
    record->awaited = java_lock_parse(dump, string_at(object, "blockedOn")
                                                ?: string_at(object, "waitingOn")
                                                ?: string_at(blocker, "object"));
    record->owner_id = id_at(blocker, "owner");
    java->shows_synchronizers |= record->owner_id != 0;

    size_t i = 0;
    const json_t *owned = nullptr;
    json_array_foreach (json_object_get(object, "monitorsOwned"), i, owned) {
        size_t j = 0;
        const json_t *lock = nullptr;
        json_array_foreach (json_object_get(owned, "locks"), j, lock)
            java_dump_hold_monitor(java, java_lock_parse(dump, json_string_value(lock)),
                                   frame_at_depth(dump, json_object_get(owned, "depth")));
    }
}

static void add_jcmd_thread(struct java_dump *java, GHashTable *frame_cache, const json_t *object,
                            const char *container)
{
    struct dump *dump = java->dump;
    struct java_thread *record =
        java_dump_add_thread(java, id_at(object, "tid"), text_at(dump, object, "name"));
    size_t i = 0;
    const json_t *text = nullptr;
    const struct frame *outermost = nullptr;
    json_array_foreach (json_object_get(object, "stack"), i, text) {
        const struct frame *frame =
            java_frame_parse(dump, frame_cache, json_string_value(text) ?: "");
        if (frame)
            dump_add_frame(dump, outermost = frame);
    }
    struct thread *thread = record->thread;
    thread->state = java_state_parse(string_at(object, "state"));
    // JDK 21 does not say which threads are virtual.
    thread->is_virtual =
        json_is_true(json_object_get(object, "virtual")) ||
        (outermost && scan_past(outermost->function, "java.lang.VirtualThread.run"));
    thread->daemon = thread->is_virtual;
    thread->group = thread->is_virtual ? container : nullptr;
    record->carrier_id = id_at(object, "carrier");
    java->shows_virtual_threads = true;
    java->shows_locks |= thread->state != THREAD_UNKNOWN;
    read_jcmd_locks(java, object);
}

static struct java_lock actuator_lock(struct dump *dump, const json_t *lock)
{
    return (struct java_lock){id_at(lock, "identityHashCode"), text_at(dump, lock, "className")};
}

static const struct frame *actuator_frame(struct dump *dump, const json_t *element)
{
    g_autofree char *function = g_strconcat(string_at(element, "className") ?: "?", ".",
                                            string_at(element, "methodName") ?: "?", nullptr);
    json_int_t line = json_integer_value(json_object_get(element, "lineNumber"));
    bool native = line == NATIVE_METHOD_LINE;
    return names_frame(dump->names, dump_text(dump, function, strlen(function)),
                       native ? nullptr : text_at(dump, element, "fileName"),
                       native ? LINE_NATIVE : (int)CLAMP(line, LINE_UNKNOWN, INT32_MAX));
}

static void add_actuator_thread(struct java_dump *java, const json_t *object)
{
    struct dump *dump = java->dump;
    struct java_thread *record =
        java_dump_add_thread(java, id_at(object, "threadId"), text_at(dump, object, "threadName"));
    record->thread->state = java_state_parse(string_at(object, "threadState"));
    record->thread->daemon = json_is_true(json_object_get(object, "daemon"));
    record->awaited = java_lock_parse(dump, string_at(object, "lockName"));
    record->owner_id = id_at(object, "lockOwnerId");
    record->entering = record->owner_id && record->thread->state == THREAD_UNKNOWN;
    size_t i = 0;
    const json_t *item = nullptr;
    json_array_foreach (json_object_get(object, "stackTrace"), i, item)
        dump_add_frame(dump, actuator_frame(dump, item));
    json_array_foreach (json_object_get(object, "lockedMonitors"), i, item)
        java_dump_hold_monitor(java, actuator_lock(dump, item), nullptr);
    json_array_foreach (json_object_get(object, "lockedSynchronizers"), i, item)
        java_dump_hold_synchronizer(java, actuator_lock(dump, item));
    record->thread->internal = record->thread->daemon && dump->frames->len == 0;
    java->one_instant = java->shows_locks = java->shows_synchronizers = true;
}

bool json_thread_add(struct java_dump *java, GHashTable *frame_cache, const json_t *object,
                     const char *container)
{
    if (json_is_array(json_object_get(object, "stack")) && json_object_get(object, "tid"))
        add_jcmd_thread(java, frame_cache, object, container);
    else if (json_object_get(object, "stackTrace") && json_object_get(object, "threadName"))
        add_actuator_thread(java, object);
    else
        return false;
    dump_end_stack(java->dump, STACK_COMPLETE);
    return true;
}

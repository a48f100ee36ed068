#include "formats/dump/jvm_locks.h"

#include "formats/dump/java_frame.h"
#include "formats/dump/scan.h"

/** The id comes last, after a name that can hold anything. */
static void read_owner(struct java_dump *java, const char *text)
{
    struct java_thread *record = java->last;
    const char *name = scan_after(text, "owned by \"");
    const char *end = name ? strrchr(name, '"') : nullptr;
    if (end) {
        record->owner_name = dump_text(java->dump, name, (size_t)(end - name));
        java->shows_locks = true;
    }
    static const char *const ids[] = {" Id=", " id=", " t@", " #", nullptr};
    for (const char *at = strstr(text, "owne"); at && (at = strchr(at, ' ')); at++)
        scan_number(scan_past_any(at, ids), 10, &record->owner_id);
}

static void read_awaited(struct java_dump *java, const char *text)
{
    struct java_lock lock = java_lock_parse(java->dump, text);
    if (lock.address && !java->last->awaited.address)
        java->last->awaited = lock;
    read_owner(java, text);
}

void jvm_locks_read_after_state(struct java_dump *java, const char *text)
{
    const char *lock = scan_after(text, " on ") ?: scan_after(text, " waiting for lock ");
    if (lock)
        read_awaited(java, scan_past(lock, "lock=") ?: lock);
}

static bool read_item(struct java_dump *java, const char *item, bool in_synchronizers)
{
    static const char *const locked[] = {"locked", "Locked", nullptr};
    static const char *const entering[] = {"waiting to lock", "blocked on", nullptr};
    static const char *const waiting[] = {"parking to wait for", "waiting to re-lock in wait()",
                                          "waiting on", nullptr};
    struct dump *dump = java->dump;
    const char *held = scan_past_any(item, locked);
    const char *class_init = scan_past(item, "waiting on the Class initialization monitor for ");
    const char *awaited = scan_past_any(item, entering) ?: scan_past_any(item, waiting);
    if (in_synchronizers) {
        java_dump_hold_synchronizer(java, java_lock_parse(dump, held ?: item));
    } else if (held) {
        const GPtrArray *frames = dump->frames;
        java_dump_hold_monitor(java, java_lock_parse(dump, held),
                               frames->len ? frames->pdata[frames->len - 1] : nullptr);
    } else if (class_init) {
        java->last->class_init = java_class_name(dump, class_init, strlen(class_init));
    } else if (awaited) {
        java->last->entering |= scan_past_any(item, entering) != nullptr;
        java->last->parked |= *item == 'p';
        read_awaited(java, awaited);
    }
    return in_synchronizers || held || awaited || strstr(item, "eliminated");
}

bool jvm_locks_read_line(struct java_dump *java, const char *text, bool *in_synchronizers)
{
    static const char *const headings[] = {"Locked ownable synchronizers", "Locked synchronizers",
                                           "Number of locked synchronizers", nullptr};
    if (scan_past_any(text, headings)) {
        *in_synchronizers = java->shows_synchronizers = true;
    } else if (scan_past(text, "owned by ")) {
        read_owner(java, text);
    } else if (scan_past(text, "on ") && strchr(text, '@')) {
        read_awaited(java, text + strlen("on "));
    } else if (scan_past(text, "locks ")) {
        // Tomcat's diagnostics list them above the stack.
        java_dump_hold_synchronizer(java, java_lock_parse(java->dump, text + strlen("locks ")));
    } else {
        // Editors and chat programs turn the dash into a bullet.
        const char *item =
            scan_past_any(text, (const char *const[]){"- ", "* ", "\u2022 ", nullptr});
        if (!item || !read_item(java, scan_blanks(item), *in_synchronizers))
            return false;
        java->shows_locks = true;
    }
    return true;
}

#include "formats/dump/timeline.h"

#include <inttypes.h>

#include "base/limits.h"
#include "formats/dump/origin.h"
#include "formats/dump/reader.h"
#include "formats/dump/shelf.h"

struct entry {
    unsigned place; /* on the shelf */
    int64_t wall_time_ns;
    int64_t uptime_ns;
    bool quoted; /* a few threads that nothing marks as a dump */
};

struct timeline {
    struct names *names;
    struct shelf *shelf;
    struct origin *origin;
    GArray *entries;
    const char *first_text; /* its name */
    unsigned texts;
    const char *unread; /* a sentence about what was left out, or nullptr */
    const char *note;
    bool by_uptime;
    unsigned taken;
};

struct timeline *timeline_new(struct names *names)
{
    struct timeline *timeline = g_new0(struct timeline, 1);
    timeline->names = names;
    timeline->shelf = shelf_new(names);
    timeline->origin = origin_new();
    timeline->entries = ARRAY_OF(struct entry);
    return timeline;
}

void timeline_free(struct timeline *timeline)
{
    if (!timeline)
        return;
    g_array_unref(timeline->entries);
    origin_free(timeline->origin);
    shelf_free(timeline->shelf);
    g_free(timeline);
}

/** A log can run through a restart, and its reader cannot well be asked to split it. */
static void start_over(struct timeline *timeline, const struct dump *dump, const char *reason)
{
    const char *name = timeline->first_text;
    timeline->unread = names_take(
        timeline->names,
        g_strdup_printf("%s holds dumps of different processes (%s), and only the last is judged; "
                        "for those before it, give poolscope the first %" PRIu64 " lines",
                        name, reason, dump->line - 1));
    g_array_set_size(timeline->entries, 0);
    origin_free(timeline->origin);
    timeline->origin = origin_new();
}

static bool add_dump(struct timeline *timeline, struct dump *dump, const char *name, GError **error)
{
    const char *reason = origin_contradiction(timeline->origin, dump);
    if (reason && timeline->texts > 1)
        return fail(error, ERROR_INPUT,
                    "%s and %s (line %" PRIu64 ") are dumps of different processes: %s. Name the "
                    "files of one process at a time",
                    timeline->first_text, name, dump->line, reason);
    if (reason)
        start_over(timeline, dump, reason);
    if (timeline->entries->len == MAX_DUMPS)
        return fail(error, ERROR_INPUT, "%s goes past the limit of %d dumps at line %" PRIu64, name,
                    MAX_DUMPS, dump->line);
    origin_learn(timeline->origin, dump);
    struct entry entry = {.wall_time_ns = dump->snapshot->wall_time_ns,
                          .uptime_ns = dump->uptime_ns,
                          .quoted = dump->headless && dump->snapshot->incomplete};
    entry.place = shelf_put(timeline->shelf, g_steal_pointer(&dump->snapshot));
    g_array_append_val(timeline->entries, entry);
    return true;
}

bool timeline_read(struct timeline *timeline, struct input *input,
                   void (*progress)(const char *what, double share), GError **error)
{
    if (timeline->texts++ == 0)
        timeline->first_text = names_string(timeline->names, input_name(input));
    g_autoptr(DumpReader) reader = dump_reader_new(input, timeline->names, progress);
    for (;;) {
        g_autoptr(Dump) dump = nullptr;
        if (!dump_reader_next(reader, &dump, error))
            return false;
        if (!dump)
            break;
        if (!add_dump(timeline, dump, input_name(input), error))
            return false;
    }
    timeline->unread = timeline->unread ?: dump_reader_unread(reader);
    return true;
}

/** Tickets and mails quote a few threads beside the dump that they are from. */
static void drop_quotations(GArray *entries)
{
    guint kept = 0;
    FOR_EACH_VALUE (struct entry, entry, entries)
        if (!entry->quoted)
            g_array_index(entries, struct entry, kept++) = *entry;
    if (kept > 0)
        g_array_set_size(entries, kept);
}

static int64_t time_of(const struct timeline *timeline, const struct entry *entry)
{
    return timeline->by_uptime ? entry->uptime_ns : entry->wall_time_ns;
}

static int older_first(const void *left, const void *right, void *timeline)
{
    int64_t a = time_of(timeline, left);
    int64_t b = time_of(timeline, right);
    return (a > b) - (a < b);
}

static void put_in_order(struct timeline *timeline)
{
    drop_quotations(timeline->entries);
    bool dated = true;
    // The JVM's own clock is finer than a date, and knows no time zones.
    timeline->by_uptime = true;
    FOR_EACH_VALUE (struct entry, entry, timeline->entries) {
        dated &= entry->wall_time_ns != UNKNOWN;
        timeline->by_uptime &= entry->uptime_ns != UNKNOWN;
    }
    if (dated || timeline->by_uptime)
        g_array_sort_with_data(timeline->entries, older_first, timeline);
    else if (timeline->texts > 1)
        timeline->note = names_string(
            timeline->names,
            "not all of these dumps have a date, so they are taken in the order given");
}

bool timeline_next(struct timeline *timeline, struct snapshot **snapshot, GError **error)
{
    if (timeline->taken == 0)
        put_in_order(timeline);
    *snapshot = nullptr;
    if (timeline->taken == timeline->entries->len)
        return true;
    const struct entry *entry = &g_array_index(timeline->entries, struct entry, timeline->taken++);
    *snapshot = shelf_take(timeline->shelf, entry->place);
    if (!*snapshot)
        return fail(error, ERROR_INPUT, "these dumps have more different stacks than fit in %d MB",
                    MAX_DEFINED_BYTES >> 20);
    (*snapshot)->time_ns = time_of(timeline, entry);
    if (timeline->note)
        g_ptr_array_add((*snapshot)->notes, (gpointer)timeline->note);
    if (timeline->unread && (*snapshot)->incomplete)
        g_ptr_array_add((*snapshot)->notes, (gpointer)timeline->unread);
    else if (timeline->unread)
        (*snapshot)->incomplete = timeline->unread;
    return true;
}

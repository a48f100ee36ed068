#include "formats/dump/java_frame.h"

#include "base/limits.h"
#include "base/text.h"
#include "formats/dump/scan.h"

static bool is_separator(const char *at)
{
    return at[0] == '/' && !g_ascii_isdigit(at[1]);
}

const char *java_class_name(struct dump *dump, const char *text, size_t length)
{
    if (length > strlen("[L;") && scan_past(text, "[L") && text[length - 1] == ';')
        return names_take(dump->names, g_strconcat(java_class_name(dump, text + 2,
                                                                   MIN(length - 3, MAX_NAME_CHARS)),
                                                   "[]", nullptr));
    char *name = text_sanitise(text, MIN(length, MAX_NAME_CHARS));
    for (char *at = name; *at; at++) {
        if (is_separator(at))
            *at = '.';
        else if (scan_past(at, "+0x")) // the serviceability agent's name for a hidden class
            *at = '/';
    }
    return names_take(dump->names, name);
}

static const char *skip_module(const char *text, const char *end)
{
    for (const char *at = text; at < end; at++)
        if (is_separator(at))
            text = at + 1;
    return text;
}

static const struct frame *locate(struct dump *dump, const char *function, const char *place)
{
    const char *agents = scan_after(place, "@bci=");
    if (agents)
        return names_frame(dump->names, function, nullptr, scan_int(scan_after(agents, "line=")));
    place = skip_module(place, place + strcspn(place, "()"));
    if (scan_past(place, "Native Method"))
        return names_frame(dump->names, function, nullptr, LINE_NATIVE);
    if (scan_past_any(place, (const char *const[]){"Unknown Source", "Bytecode PC", ")", nullptr}))
        return names_frame(dump->names, function, nullptr, LINE_UNKNOWN);
    size_t length = strcspn(place, ":()");
    const char *line = scan_past(place + length, ":");
    return names_frame(dump->names, function, length ? dump_text(dump, place, length) : nullptr,
                       scan_past(line, "-2") ? LINE_NATIVE : scan_int(line));
}

static const struct frame *parse(struct dump *dump, GHashTable *cache, const char *text,
                                 bool slashed)
{
    const struct frame *frame = g_hash_table_lookup(cache, text);
    if (frame)
        return frame;
    const char *bracket = strchrnul(text, '(');
    const char *name = slashed ? text : skip_module(text, bracket);
    size_t length = (size_t)(bracket - name);
    // A console may have wrapped the line before its bracket; then it has no spaces either.
    const char *dot = memchr(name, '.', length);
    if (!dot || dot == name || dot + 1 == bracket || g_ascii_isdigit(*name) ||
        memchr(name, ' ', *bracket ? (size_t)(dot - name) : length))
        return nullptr;
    frame = locate(dump, java_class_name(dump, name, length), bracket + (*bracket != '\0'));
    g_hash_table_insert(cache, g_strdup(text), (gpointer)frame);
    return frame;
}

const struct frame *java_frame_parse(struct dump *dump, GHashTable *cache, const char *text)
{
    return parse(dump, cache, text, false);
}

const struct frame *java_frame_parse_bare(struct dump *dump, GHashTable *cache, const char *text)
{
    return text[strcspn(text, " (")] == '(' ? parse(dump, cache, text, false) : nullptr;
}

const struct frame *java_frame_parse_slashed(struct dump *dump, GHashTable *cache, const char *text)
{
    return parse(dump, cache, text, true);
}

bool java_frame_is_entry(const struct frame *frame)
{
    static const char *const methods[] = {".run", ".main", ".enter", nullptr};
    const char *method = strrchr(frame->function, '.');
    return method && text_index(method, methods) >= 0;
}

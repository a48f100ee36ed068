#include "formats/dump/own_accent.h"

#include "formats/dump/scan.h"

bool own_read_banner(struct dump *dump, const char *banner)
{
    static const char *const runtimes[] = {"hotspot", "openj9", "native", "cpython"};
    for (size_t i = 0; i < G_N_ELEMENTS(runtimes); i++) {
        g_autofree char *ending = g_strconcat(runtimes[i], ", read by poolscope):", nullptr);
        if (g_str_has_suffix(banner, ending)) {
            dump->snapshot->runtime = runtimes[i];
            if (g_strcmp0(dump->snapshot->product, runtimes[i]) == 0)
                dump->snapshot->product = nullptr;
            return true;
        }
    }
    return false;
}

/** The bracket that the last one closes: both names and paths can have others. */
static const char *place_of(const char *text)
{
    int nesting = 0;
    for (const char *at = text + strlen(text); at-- > text;) {
        nesting += (*at == ')') - (*at == '(');
        if (nesting <= 0)
            return *at == '(' && nesting == 0 ? at + 1 : nullptr;
    }
    return nullptr;
}

const struct frame *own_frame_parse(struct dump *dump, const char *text)
{
    const char *place = place_of(text);
    if (!place)
        return nullptr;
    const char *function = dump_text(dump, text, (size_t)(place - 1 - text));
    if (scan_past(place, "Native Method)"))
        return names_frame(dump->names, function, nullptr, LINE_NATIVE);
    if (scan_past(place, "Unknown Source)"))
        return names_frame(dump->names, function, nullptr, LINE_UNKNOWN);
    const char *colon = strrchr(place, ':');
    int line = colon ? scan_int(colon + 1) : LINE_UNKNOWN;
    const char *file = dump_text(dump, place, line ? (size_t)(colon - place) : strlen(place) - 1);
    bool native = strcmp(dump->snapshot->runtime, "native") == 0;
    if (!line && (native || strstr(file, ".so") || !strpbrk(file, ".<")))
        return names_native_frame(dump->names, function, nullptr, LINE_UNKNOWN, file);
    return names_native_frame(dump->names, function, file, line,
                              native ? names_string(dump->names, "") : nullptr);
}

enum stack_end own_stack_end(const char *line)
{
    for (enum stack_end end = STACK_TOO_DEEP; end <= STACK_INFERRED; end++)
        if (strstr(line, stack_end_reason(end)))
            return end;
    return STACK_TOO_DEEP;
}

#include "formats/dump/native_frame.h"

#include "formats/dump/scan.h"

static const char *base_name(struct dump *dump, const char *path, size_t length)
{
    const char *slash = memrchr(path, '/', length);
    return slash ? dump_text(dump, slash + 1, length - (size_t)(slash + 1 - path))
                 : dump_text(dump, path, length);
}

static const char *skip_operator(const char *at)
{
    const char *symbol = scan_past(at, "operator");
    if (!symbol)
        return at;
    return scan_past(symbol, "()") ?: symbol + strspn(symbol, "<>=-");
}

/** Up to the parameter types of a C++ name, its symbol version, or gdb's arguments. */
static size_t function_length(const char *text)
{
    int nesting = 0;
    const char *at = text;
    for (; *(at = skip_operator(at)); at++) {
        const char *anonymous = scan_past(at, "(anonymous namespace)");
        if (anonymous)
            at = anonymous - 1;
        else if (nesting == 0 && (*at == '@' || scan_past(at, " (") || scan_past(at, " - ")))
            break;
        else if (*at == '<' || *at == '{' || *at == '(')
            nesting++;
        else if (nesting > 0 && (*at == '>' || *at == '}' || *at == ')'))
            nesting--;
    }
    return (size_t)(at - text);
}

/** "f(int) const" gives "f", while the "f(int)" of "f(int)::{lambda()#1}::operator()" stays. */
static size_t without_parameters(const char *text, size_t length)
{
    const char *close = memrchr(text, ')', length);
    if (!close || (close + 1 < text + length && close[1] != ' '))
        return length;
    int nesting = 0;
    for (const char *at = close; at > text; at--) {
        nesting += (*at == ')') - (*at == '(');
        if (nesting == 0) {
            size_t name = (size_t)(at - text);
            size_t word = strlen("operator");
            return name >= word && scan_past(at - word, "operator()") ? length : name;
        }
    }
    return length;
}

static const struct frame *make_frame(struct dump *dump, const char *text, const char *library)
{
    size_t length = without_parameters(text, function_length(text));
    const char *function =
        length ? dump_text(dump, text, length) : names_string(dump->names, NAMELESS_FUNCTION);
    const char *module =
        library ? base_name(dump, library, strlen(library)) : names_string(dump->names, "");
    return names_native_frame(dump->names, function, nullptr, LINE_UNKNOWN, module);
}

const struct frame *native_frame_locate(struct dump *dump, const struct frame *frame,
                                        const char *place)
{
    size_t length = strcspn(place, ":");
    int line = scan_int(scan_past(place + length, ":"));
    return line ? names_native_frame(dump->names, frame->function, base_name(dump, place, length),
                                     line, frame->module)
                : frame;
}

static const char *skip_address(const char *text)
{
    if (!g_str_has_prefix(text, "0x"))
        return text;
    text += strspn(text, HEX_DIGITS "x");
    return text + strspn(text, " ");
}

const struct frame *native_frame_parse_gdb(struct dump *dump, const char *text)
{
    text = skip_address(text);
    text += g_str_has_prefix(text, "in ") ? strlen("in ") : 0;
    // Only what follows the last bracket is sure to be outside the arguments.
    const char *place = strrchr(text, ')');
    place = place && !strchr(place, '"') ? scan_blanks(place + 1) : nullptr;
    const char *source = scan_past(place, "at ");
    const char *library =
        scan_past(place, "from ") ?: (source && !strchr(source, ':') ? source : nullptr);
    const struct frame *frame = make_frame(dump, text, library);
    return source ? native_frame_locate(dump, frame, source) : frame;
}

const struct frame *native_frame_parse_eu_stack(struct dump *dump, const char *text)
{
    text = skip_address(text);
    text += g_str_has_prefix(text, "- 1") ? strlen("- 1") : 0;
    text += strspn(text, " ");
    const char *bare_library = scan_past(text, "- ");
    return make_frame(dump, bare_library ? "" : text, bare_library ?: scan_after(text, " - "));
}

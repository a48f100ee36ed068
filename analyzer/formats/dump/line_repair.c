#include "formats/dump/line_repair.h"

#include "formats/dump/scan.h"

struct repair {
    const char *found;
    const char *meant;
    bool only_before_quote; /* after a plain quote it may be part of a name */
};

#define REPAIR_STARTS "\t#&\x1b\xa0\xc2\xe2\xef"

static const struct repair repairs[] = {
    {"\t", " ", false},     {"\u00a0", " ", false}, {"\u2002", " ", false},
    {"\u2003", " ", false}, {"\u2007", " ", false}, {"\u202f", " ", false},
    {"\u200b", "", false},  {"\ufeff", "", false},  {"#011", " ", true}, /* rsyslog's tab */
    {"\u201c", "\"", true}, {"\u201d", "\"", true}, {"\u2013", "-", true},
    {"&quot;", "\"", true}, {"&#34;", "\"", true},  {"&lt;", "<", true},
    {"&gt;", ">", true},    {"&nbsp;", " ", true},  {"&amp;", "&", true},
};

/** Writes what the text at @in stands for, and returns what follows it. */
static const char *repair_one(const char *in, char **out, bool before_quote, bool after_ascii)
{
    const char *colour = scan_past(in, "\x1b[");
    if (colour) {
        colour += strspn(colour, DIGITS ";?");
        return colour + (*colour != '\0');
    }
    // The no-break space of the 8-bit encodings, where it cannot be a part of a UTF-8 character.
    if (*in == '\xa0' && after_ascii) {
        *(*out)++ = ' ';
        return in + 1;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(repairs); i++) {
        const char *rest = scan_past(in, repairs[i].found);
        if (rest && (before_quote || !repairs[i].only_before_quote)) {
            *out = mempcpy(*out, repairs[i].meant, strlen(repairs[i].meant));
            return rest;
        }
    }
    *(*out)++ = *in;
    return in + 1;
}

const char *line_repair(char *text, size_t length)
{
    char *end = text + length;
    while (*text == ' ' || *text == '\t')
        text++;
    char *out = strpbrk(text, REPAIR_STARTS);
    if (out) {
        const char *quote = strchrnul(text, '"');
        for (const char *in = out; *in;) {
            in = repair_one(in, &out, in < quote, out == text || (uint8_t)out[-1] < 0x80);
            size_t plain = strcspn(in, REPAIR_STARTS);
            memmove(out, in, plain);
            in += plain;
            out += plain;
        }
        end = out;
    }
    while (end > text && end[-1] == ' ')
        end--;
    *end = '\0';
    return scan_blanks(text);
}

static const char *read_code_unit(const char *in, gunichar *unit)
{
    in = scan_past(in, "\\u");
    *unit = 0;
    for (int i = 0; in && i < 4; i++) {
        int digit = g_ascii_xdigit_value(*in);
        *unit = *unit << 4 | (gunichar)MAX(digit, 0);
        in = digit < 0 ? nullptr : in + 1;
    }
    return in;
}

static const char *unescape_one(const char *in, char **out)
{
    gunichar unit = 0;
    gunichar low = 0;
    const char *rest = read_code_unit(in, &unit);
    if (!rest) {
        static const char letters[] = "nrt";
        const char *letter = strchr(letters, in[1]);
        *(*out)++ = *(letter ? &"\n\r\t"[letter - letters] : &in[1]);
        return in + 2;
    }
    if (unit >> 10 == 0xd800 >> 10 && read_code_unit(rest, &low)) {
        unit = 0x10000 + ((unit & 0x3ff) << 10 | (low & 0x3ff));
        rest += strlen("\\u0000");
    }
    *out += g_unichar_to_utf8(unit ? unit : '?', *out);
    return rest;
}

static const char *find_message(const char *record)
{
    // Docker, journalctl, Logstash and Elastic, Google Cloud, and logrus, zap and slog.
    static const char *const keys[] = {
        "\"log\":", "\"MESSAGE\":", "\"message\":", "\"textPayload\":", "\"msg\":"};
    const char *message = nullptr;
    for (size_t i = 0; i < G_N_ELEMENTS(keys) && !message; i++)
        message = scan_past(scan_blanks(scan_after(record, keys[i])), "\"");
    return message;
}

// Not Jansson: it reads a tenth as fast, and refuses a record that is cut off or not UTF-8.
const char *line_unwrap_json(char *text, size_t length, size_t *message_length)
{
    while (length > 0 && text[length - 1] == ' ')
        length--;
    bool record = length > 0 && (text[0] == '{' || text[length - 1] == '}');
    const char *in = record ? find_message(strchr(text, '{')) : nullptr;
    if (!in)
        return nullptr;
    char *out = text;
    for (;;) {
        size_t plain = strcspn(in, "\"\\");
        memmove(out, in, plain);
        in += plain;
        out += plain;
        if (in[0] != '\\' || !in[1])
            break;
        in = unescape_one(in, &out);
    }
    while (out > text && (out[-1] == '\n' || out[-1] == '\r'))
        out--;
    *message_length = (size_t)(out - text);
    return text;
}

#include "base/text.h"

#include <math.h>
#include <string.h>
#include <time.h>

#include "base/clock.h"
#include "base/glob.h"

static bool is_unsafe(gunichar character)
{
    GUnicodeType type = g_unichar_type(character);
    return type == G_UNICODE_CONTROL || type == G_UNICODE_FORMAT ||
           type == G_UNICODE_LINE_SEPARATOR || type == G_UNICODE_PARAGRAPH_SEPARATOR;
}

char *text_sanitise(const char *bytes, size_t length)
{
    size_t plain = 0;
    while (plain < length && bytes[plain] >= ' ' && bytes[plain] <= '~')
        plain++;
    if (plain == length)
        return g_strndup(length ? bytes : "", length);
    char *text = g_utf8_make_valid(bytes, (gssize)length);
    char *out = text;
    for (const char *in = text; *in;) {
        if (g_ascii_isprint(*in)) {
            *out++ = *in++;
            continue;
        }
        size_t size = (size_t)(g_utf8_next_char(in) - in);
        if (is_unsafe(g_utf8_get_char(in))) {
            *out++ = '?';
        } else {
            memmove(out, in, size);
            out += size;
        }
        in += size;
    }
    *out = '\0';
    return text;
}

static void erase(char *from, const char *to)
{
    memmove(from, to, strlen(to) + 1);
}

/* Where the host begins. Passwords are often not escaped, and may then hold any delimiter. */
static const char *past_credentials(const char *authority)
{
    size_t length = strcspn(authority, "/?#; ");
    const char *colon = memrchr(authority, ':', length);
    const char *at = memrchr(authority, '@', length);
    bool ends_in_host = !colon || memchr(authority, '[', length) ||
                        (g_ascii_isdigit(colon[1]) &&
                         colon + 1 + strspn(colon + 1, "0123456789") == authority + length);
    if (!at && !ends_in_host)
        at = memrchr(authority, '@', strcspn(authority, " "));
    return at ? at + 1 : authority;
}

/* JDBC URLs may lack the two slashes, as in jdbc:driver:user/password@host. */
static void drop_jdbc_credentials(char *text)
{
    for (char *url = text; (url = strstr(url, "jdbc:")); url += strcspn(url, " ")) {
        char *slash = url + strcspn(url, "/@ ");
        const char *at = *slash == '/' ? memrchr(slash, '@', strcspn(slash, " ")) : nullptr;
        if (at && slash[1] != '/')
            erase((char *)memrchr(url, ':', (size_t)(slash - url)) + 1, at);
    }
}

/* Also of a bare path, as in "GET /login?user=x". Without a "=", a "#" only numbers the thread. */
static void drop_parameters(char *text)
{
    for (char *path = text; *(path += strcspn(path, "/:")); path += strcspn(path, " ")) {
        char *query = path + strcspn(path, "?;# ");
        size_t length = strcspn(query, " ");
        if (memchr(query, '=', length))
            erase(query, query + length);
    }
}

void text_redact_urls(char *text)
{
    for (char *url = text; (url = strstr(url, "://"));) {
        url += 3;
        erase(url, past_credentials(url));
        char *query = url + strcspn(url, "?; ");
        erase(query, query + strcspn(query, " "));
    }
    drop_jdbc_credentials(text);
    drop_parameters(text);
}

bool text_is_plain_name(const char *bytes, size_t length)
{
    bool plain = true;
    for (size_t i = 0; i < length; i++)
        plain &= bytes[i] >= ' ' && bytes[i] <= '~' && bytes[i] != ':' && bytes[i] != '=';
    return plain;
}

size_t text_character_width(gunichar character)
{
    if (character < 128)
        return 1;
    if (g_unichar_iszerowidth(character))
        return 0;
    return g_unichar_iswide(character) ? 2 : 1;
}

size_t text_width(const char *text)
{
    size_t width = 0;
    for (; *text; text = g_utf8_next_char(text))
        width += text_character_width(g_utf8_get_char(text));
    return width;
}

void text_append_column(GString *out, const char *text, int width)
{
    size_t room = (size_t)ABS(width);
    size_t wanted = text_width(text);
    if (wanted <= room) {
        int padding = (int)(room - wanted);
        g_string_append_printf(out, "%*s%s%*s", width < 0 ? padding : 0, "", text,
                               width < 0 ? 0 : padding, "");
        return;
    }
    size_t used = 0;
    for (; used + text_character_width(g_utf8_get_char(text)) < room;
         text = g_utf8_next_char(text)) {
        used += text_character_width(g_utf8_get_char(text));
        g_string_append_unichar(out, g_utf8_get_char(text));
    }
    for (; used < room; used++)
        g_string_append_c(out, '~');
}

void text_append_list(GString *out, const GPtrArray *words, unsigned most)
{
    unsigned shown = MIN(words->len, most);
    for (unsigned i = 0; i < shown; i++) {
        if (i > 0)
            g_string_append(out, i + 1 == words->len ? " and " : ", ");
        g_string_append(out, words->pdata[i]);
    }
    if (shown < words->len)
        g_string_append_printf(out, " and %u more", words->len - shown);
}

void text_append_number(GString *out, double number)
{
    double tenths = round(number * 10);
    bool whole = fabs(number) >= 10 || fmod(tenths, 10) == 0;
    g_string_append_printf(out, "%.*f", whole ? 0 : 1, tenths == 0 ? 0 : number);
}

void text_append_bytes(GString *out, double bytes)
{
    static const char *const units[] = {"bytes", "KB", "MB", "GB"};
    size_t unit = 0;
    for (; fabs(bytes) >= 1000 && unit + 1 < G_N_ELEMENTS(units); unit++)
        bytes /= 1000;
    text_append_number(out, bytes);
    g_string_append_printf(out, " %s", units[unit]);
}

void text_append_seconds(GString *out, double seconds)
{
    bool brief = seconds > 0 && seconds < 0.95;
    text_append_number(out, brief ? seconds * 1000 : seconds);
    g_string_append(out, brief ? " ms" : " s");
}

void text_append_time(GString *out, int64_t wall_time_ns, enum time_style style)
{
    time_t seconds = wall_time_ns / NS_PER_S;
    struct tm parts = {};
    char text[sizeof "2027-01-05T19:56:32Z"];
    size_t length = 0;
    (style >= TIME_LOCAL_OF_DAY ? localtime_r : gmtime_r)(&seconds, &parts);
    switch (style) {
    case TIME_OF_DAY:
    case TIME_LOCAL_OF_DAY:
        length = strftime(text, sizeof text, "%T", &parts);
        break;
    case TIME_WITH_DATE:
    case TIME_LOCAL_WITH_DATE:
        length = strftime(text, sizeof text, "%F %T", &parts);
        break;
    case TIME_RFC_3339:
        length = strftime(text, sizeof text, "%FT%TZ", &parts);
        break;
    case TIME_IN_FILE_NAME:
        length = strftime(text, sizeof text, "%Y%m%dT%H%M%SZ", &parts);
    }
    g_string_append_len(out, text, (gssize)length);
}

bool text_parse_duration(const char *text, int64_t *ns)
{
    static const char *const units[] = {"ms", "s", "m", "h", nullptr};
    static const int64_t scales[] = {NS_PER_MS, NS_PER_S, 60 * NS_PER_S, 3600 * NS_PER_S};
    if (!g_ascii_isdigit(text[0]))
        return false;
    char *end = nullptr;
    double number = g_ascii_strtod(text, &end);
    int unit = number == 0 && !*end ? 0 : text_index(end, units);
    if (unit < 0 || number * (double)scales[unit] > 1e18)
        return false;
    *ns = (int64_t)(number * (double)scales[unit]);
    return true;
}

static size_t edit_distance(const char *from, const char *to)
{
    size_t length = strlen(to);
    g_autofree size_t *row = g_new0(size_t, length + 1);
    for (size_t i = 0; i <= length; i++)
        row[i] = i;
    for (; *from; from++) {
        size_t diagonal = row[0]++;
        for (size_t i = 1; i <= length; i++) {
            size_t replaced = diagonal + (*from != to[i - 1]);
            size_t inserted = MIN(row[i], row[i - 1]) + 1;
            diagonal = row[i];
            row[i] = MIN(replaced, inserted);
        }
    }
    return row[length];
}

const char *text_nearest(const char *word, const char *const *names)
{
    const char *nearest = nullptr;
    size_t least = SIZE_MAX;
    for (; *names; names++) {
        size_t distance = edit_distance(word, *names);
        if (distance < least) {
            least = distance;
            nearest = *names;
        }
    }
    return nearest;
}

int text_index(const char *word, const char *const *names)
{
    for (int i = 0; names[i]; i++)
        if (strcmp(word, names[i]) == 0)
            return i;
    return -1;
}

bool text_matches_any(char *const *globs, const char *text)
{
    for (; *globs; globs++)
        if (glob_matches(*globs, text))
            return true;
    return false;
}

#include "formats/dump/timestamp.h"

#include <time.h>

#include "base/clock.h"
#include "formats/dump/scan.h"

enum {
    FIRST_YEAR = 1971,
    LAST_YEAR = 2200,
};

static const char *scan_fraction(const char *text, int64_t *ns)
{
    // A javacore has a colon before its milliseconds.
    if (!*text || !strchr(".,:", *text) || !g_ascii_isdigit(text[1]))
        return text;
    int64_t unit = NS_PER_S;
    for (text++; g_ascii_isdigit(*text); text++) {
        unit /= 10;
        *ns += unit * (*text - '0');
    }
    return text;
}

/** The output of date(1), whose zone has a name that does not tell its offset. */
static const char *scan_date_command(const char *text, struct tm *fields)
{
    text = scan_blanks(strptime(text, "%a %b %d %T", fields));
    while (text && g_ascii_isupper(*text))
        text++;
    return text ? strptime(text, " %Y", fields) : nullptr;
}

static const char *scan_fields(const char *text, struct tm *fields)
{
    if (!g_ascii_isdigit(*text))
        return scan_date_command(text, fields);
    const char *rest = strptime(text, "%Y-%m-%d", fields);
    if (!rest)
        rest = strptime(text, "%Y/%m/%d", fields);
    rest = scan_past_any(rest, (const char *const[]){" at ", " ", "T", nullptr});
    return rest ? strptime(rest, "%T", fields) : nullptr;
}

const char *timestamp_scan(const char *text, int64_t *ns)
{
    struct tm fields = {.tm_isdst = -1};
    const char *rest = text ? scan_fields(text, &fields) : nullptr;
    if (!rest || fields.tm_year + 1900 < FIRST_YEAR || fields.tm_year + 1900 > LAST_YEAR)
        return nullptr;
    int64_t fraction_ns = 0;
    rest = scan_fraction(rest, &fraction_ns);
    const char *zoned = strptime(rest, "%z", &fields);
    long offset_s = fields.tm_gmtoff;
    *ns = (zoned ? timegm(&fields) - offset_s : mktime(&fields)) * NS_PER_S + fraction_ns;
    return zoned ? zoned : rest;
}

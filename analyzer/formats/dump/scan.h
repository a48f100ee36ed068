/* Picking a line apart. Each function passes a nullptr @text on, so that calls can be chained. */
#pragma once

#include <glib.h>
#include <stdint.h>
#include <string.h>

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdefABCDEF"

/** What follows @word if @text starts with it; otherwise nullptr. */
static inline const char *scan_past(const char *text, const char *word)
{
    if (!text)
        return nullptr;
    for (; *word; text++, word++)
        if (*text != *word)
            return nullptr;
    return text;
}

/** What follows the first of the nullptr-terminated @words that @text starts with, or nullptr. */
static inline const char *scan_past_any(const char *text, const char *const *words)
{
    const char *rest = nullptr;
    for (; *words && !rest; words++)
        rest = scan_past(text, *words);
    return rest;
}

/** What follows the first @word anywhere in @text, or nullptr. */
static inline const char *scan_after(const char *text, const char *word)
{
    const char *found = text ? strstr(text, word) : nullptr;
    return found ? found + strlen(word) : nullptr;
}

/** The first of the nullptr-terminated @words that is anywhere in @text, or nullptr. */
static inline const char *scan_find_any(const char *text, const char *const *words)
{
    const char *found = nullptr;
    for (; text && *words && !found; words++)
        found = strstr(text, *words);
    return found;
}

static inline const char *scan_blanks(const char *text)
{
    while (text && *text == ' ')
        text++;
    return text;
}

/** Reads digits of @base, in base 16 with or without "0x". With none, nullptr and @value kept. */
static inline const char *scan_number(const char *text, unsigned base, uint64_t *value)
{
    if (!text || !(base == 16 ? g_ascii_isxdigit(*text) : g_ascii_isdigit(*text)))
        return nullptr;
    char *end = nullptr;
    *value = g_ascii_strtoull(text, &end, base);
    return end;
}

/** A decimal number, or a hexadecimal one after "0x". */
static inline const char *scan_integer(const char *text, uint64_t *value)
{
    return scan_number(text, scan_past(text, "0x") ? 16 : 10, value);
}

/** As scan_integer(), for a pid, tid or line: 0 if there is none or it is too large for one. */
static inline int scan_int(const char *text)
{
    uint64_t value = 0;
    scan_integer(text, &value);
    return value <= INT32_MAX ? (int)value : 0;
}

/** Whether @text is not nullptr and has nothing left. */
static inline bool scan_done(const char *text)
{
    return text && !*text;
}

/* Safe text from foreign bytes, and quantities as people write them. */
#pragma once

#include <glib.h>
#include <stdint.h>

/** Valid UTF-8 without control or direction characters, which become '?'. The caller frees it. */
char *text_sanitise(const char *bytes, size_t length);

/** Drops, in place, the credentials and query of each URL in @text. */
void text_redact_urls(char *text);

/** Holds for nearly all names, and only if neither text_sanitise() nor that would change it. */
bool text_is_plain_name(const char *bytes, size_t length);

/** Terminal columns that valid UTF-8 @text takes. */
size_t text_width(const char *text);
size_t text_character_width(gunichar character);

/** Appends @text padded or cut to @width columns; a negative width aligns right. */
void text_append_column(GString *out, const char *text, int width);

/** "a, b and c"; past @most of @words, "a, b and 7 more". */
void text_append_list(GString *out, const GPtrArray *words, unsigned most);

void text_append_bytes(GString *out, double bytes);
void text_append_seconds(GString *out, double seconds);
void text_append_number(GString *out, double number);

enum time_style {
    TIME_OF_DAY,       /* 19:56:32 */
    TIME_WITH_DATE,    /* 2027-01-05 19:56:32 */
    TIME_RFC_3339,     /* 2027-01-05T19:56:32Z */
    TIME_IN_FILE_NAME, /* 20270105T195632Z */
    TIME_LOCAL_OF_DAY, /* these two are as the first two, but not in UTC */
    TIME_LOCAL_WITH_DATE,
};

/** @wall_time_ns counts from 1970. */
void text_append_time(GString *out, int64_t wall_time_ns, enum time_style style);

/** Parses "250ms", "5s", "2m", "1h" or "0". */
bool text_parse_duration(const char *text, int64_t *ns);

/** The entry of the nullptr-terminated @names that @word is closest to; nullptr without any. */
const char *text_nearest(const char *word, const char *const *names);

/** The position of @word in the nullptr-terminated @names, or -1. */
int text_index(const char *word, const char *const *names);

/** Whether any of the nullptr-terminated @globs, with * and ?, matches the whole of @text. */
bool text_matches_any(char *const *globs, const char *text);

#include "formats/dump/lines.h"

#include <string.h>

#include "base/limits.h"
#include "formats/dump/line_repair.h"

/* Unmarked wide text looks like a run of single letters with NULs between them. */
enum {
    WIDE_TEXT_LETTERS = 24
};

struct encoding {
    const char *mark;
    size_t mark_bytes;
    size_t unit_bytes;
    bool big_endian;
};

struct lines {
    struct input *input;
    const struct encoding *encoding;
    gunichar high_surrogate;
    GString *buffer;
    size_t position;
    size_t record_end; /* up to here, the buffer holds the message of one JSON log record */
    uint64_t number;
    bool after_return;
    bool after_piece;
    unsigned single_letters;
    uint64_t unbroken_bytes; /* since the last line end, roughly */
    uint64_t fruitful_bytes; /* how much had been unpacked at the last dump */
};

static const struct encoding encodings[] = {
    {"\xff\xfe\0\0", 4, 4, false}, {"\0\0\xfe\xff", 4, 4, true},  {"\xff\xfe", 2, 2, false},
    {"\xfe\xff", 2, 2, true},      {"\xef\xbb\xbf", 3, 1, false}, {"", 0, 1, false},
};

struct lines *lines_new(struct input *input)
{
    size_t length = 0;
    const uint8_t *head = input_peek(input, 4, &length);
    const struct encoding *encoding = encodings;
    while (length < encoding->mark_bytes || memcmp(head, encoding->mark, encoding->mark_bytes) != 0)
        encoding++;
    input_skip(input, encoding->mark_bytes);

    struct lines *lines = g_new0(struct lines, 1);
    lines->input = input;
    lines->encoding = encoding;
    lines->buffer = g_string_new(nullptr);
    return lines;
}

void lines_free(struct lines *lines)
{
    if (!lines)
        return;
    g_string_free(lines->buffer, TRUE);
    g_free(lines);
}

// g_utf16_to_utf8() gives up at the first bad unit, and a cut-off file often ends in one.
static void append_unit(struct lines *lines, const uint8_t *bytes)
{
    const struct encoding *encoding = lines->encoding;
    gunichar unit = 0;
    for (size_t i = 0; i < encoding->unit_bytes; i++)
        unit = unit << 8 | bytes[encoding->big_endian ? i : encoding->unit_bytes - 1 - i];
    if (unit >> 10 == 0xdc00 >> 10 && lines->high_surrogate)
        unit = 0x10000 + ((lines->high_surrogate & 0x3ff) << 10 | (unit & 0x3ff));
    lines->high_surrogate = unit >> 10 == 0xd800 >> 10 ? unit : 0;
    if (unit < 0x80)
        g_string_append_c(lines->buffer, (char)unit);
    else if (g_unichar_validate(unit))
        g_string_append_unichar(lines->buffer, unit);
}

static void check_limits(struct lines *lines)
{
    uint64_t expansion = 0;
    uint64_t unpacked = input_unpacked(lines->input, &expansion);
    g_autofree char *why = nullptr;
    // A plain file has an end, and a log that was truncated in place can start with many NULs.
    if (lines->unbroken_bytes > MAX_UNBROKEN_BYTES && input_seekable_fd(lines->input) < 0)
        why = g_strdup_printf("goes past the limit of %d MB without a line end",
                              MAX_UNBROKEN_BYTES >> 20);
    if (expansion > MAX_EXPANSION && (unpacked - lines->fruitful_bytes > MAX_BARREN_BYTES ||
                                      unpacked >> 20 > MAX_SWOLLEN_MEGABYTES))
        why = g_strdup_printf("unpacks to more than the limit of %d times its size; if it is a "
                              "real log, unpack it first",
                              MAX_EXPANSION);
    if (why)
        input_refuse(lines->input, why);
}

void lines_note_dump(struct lines *lines)
{
    uint64_t expansion = 0;
    lines->fruitful_bytes = input_unpacked(lines->input, &expansion);
}

static bool refill(struct lines *lines)
{
    check_limits(lines);
    size_t unit_bytes = lines->encoding->unit_bytes;
    size_t length = 0;
    const uint8_t *bytes = input_peek(lines->input, unit_bytes, &length);
    length -= length % unit_bytes;
    if (length == 0)
        return false;
    g_string_erase(lines->buffer, 0, (gssize)lines->position);
    lines->position = lines->record_end = 0;
    if (unit_bytes == 1)
        g_string_append_len(lines->buffer, (const char *)bytes, (gssize)length);
    else
        for (size_t at = 0; at < length; at += unit_bytes)
            append_unit(lines, bytes + at);
    input_skip(lines->input, length);
    lines->unbroken_bytes += length;
    return true;
}

/** Skips the second half of a CRLF, and the NULs that log rotation leaves. False at the end. */
static bool find_start(struct lines *lines)
{
    for (;; lines->position++) {
        while (lines->position >= lines->buffer->len)
            if (!refill(lines))
                return false;
        char first = lines->buffer->str[lines->position];
        if (first == '\n' && lines->after_return)
            lines->after_return = false;
        else if (first != '\0')
            return true;
    }
}

/** The length of the line at the position, all of which is then in the buffer. */
static size_t find_end(struct lines *lines)
{
    size_t length = 0;
    do {
        length += strcspn(lines->buffer->str + lines->position + length, "\r\n");
    } while (lines->position + length == lines->buffer->len && length < MAX_LINE_BYTES &&
             refill(lines));
    return length;
}

/** Puts a JSON log record's message in its place, to be read as lines in its turn. */
static bool unwrap_record(struct lines *lines, size_t length)
{
    char *text = lines->buffer->str + lines->position;
    char ending = text[length];
    text[length] = '\0';
    size_t message_length = 0;
    const char *message = line_unwrap_json(text, length, &message_length);
    if (message) {
        memmove(text + length - message_length, message, message_length);
        lines->position += length - message_length;
        lines->record_end = MAX(lines->record_end, lines->position + message_length + 1);
        lines->after_return = false;
    }
    text[length] = ending;
    return message != nullptr;
}

static void count_single_letters(struct lines *lines, size_t length, char ending)
{
    if (lines->single_letters < WIDE_TEXT_LETTERS)
        lines->single_letters = length == 1 && !ending ? lines->single_letters + 1 : 0;
}

bool lines_next(struct lines *lines, struct line *line)
{
    size_t length = 0;
    bool piece = false;
    unsigned nesting = 0;
    do {
        if (!find_start(lines))
            return false;
        length = find_end(lines);
        piece = lines->after_piece || length >= MAX_LINE_BYTES;
    } while (!piece && (nesting > 0 || lines->position >= lines->record_end) &&
             nesting++ < MAX_LOG_NESTING && unwrap_record(lines, length));

    char *text = lines->buffer->str + lines->position;
    char ending = text[length];
    bool open_ended = lines->position + length == lines->buffer->len;
    lines->position += length + !open_ended;
    line->number = lines->number + 1;
    line->continues = open_ended && length >= MAX_LINE_BYTES;
    line->unfinished = open_ended && !line->continues;
    lines->number += ending && lines->position >= lines->record_end;
    lines->after_return = ending == '\r';
    if (ending)
        lines->unbroken_bytes = 0;
    lines->after_piece = line->continues;
    count_single_letters(lines, length, ending);
    text[length] = '\0';
    line->text = piece ? text : line_repair(text, length);
    return true;
}

bool lines_saw_wide_text(const struct lines *lines)
{
    return lines->single_letters == WIDE_TEXT_LETTERS;
}

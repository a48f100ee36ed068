#include "report/json_stream.h"

enum {
    INDENT = 2,
};

static size_t flags_for(bool indented)
{
    return JSON_ENCODE_ANY | JSON_REAL_PRECISION(6) |
           (indented ? JSON_INDENT(INDENT) : JSON_COMPACT);
}

void json_write(FILE *out, json_t *json, bool indented)
{
    json_dumpf(json, out, flags_for(indented));
    json_decref(json);
}

static void break_line(const struct json_stream *stream)
{
    if (stream->indented)
        fprintf(stream->out, "\n%*s", INDENT * stream->depth, "");
}

static void begin_item(struct json_stream *stream, const char *key)
{
    fputs(stream->is_empty ? "" : ",", stream->out);
    stream->is_empty = false;
    break_line(stream);
    if (key)
        fprintf(stream->out, stream->indented ? "\"%s\": " : "\"%s\":", key);
}

static void open_bracket(struct json_stream *stream, char bracket)
{
    fputc(bracket, stream->out);
    stream->depth++;
    stream->is_empty = true;
}

static void close_bracket(struct json_stream *stream, char bracket)
{
    stream->depth--;
    if (!stream->is_empty)
        break_line(stream);
    fputc(bracket, stream->out);
    stream->is_empty = false;
}

/* Jansson hands over each line end of its layout alone, and escapes those within strings. */
static int write_piece(const char *piece, size_t length, void *context)
{
    const struct json_stream *stream = context;
    if (length == 1 && *piece == '\n')
        break_line(stream);
    else
        fwrite_unlocked(piece, 1, length, stream->out);
    return 0;
}

struct json_stream json_stream_begin(FILE *out, bool indented)
{
    struct json_stream stream = {.out = out, .indented = indented};
    open_bracket(&stream, '{');
    return stream;
}

void json_stream_add(struct json_stream *stream, const char *key, json_t *json)
{
    begin_item(stream, key);
    json_dump_callback(json ?: json_null(), write_piece, stream, flags_for(stream->indented));
    json_decref(json);
}

void json_stream_open_list(struct json_stream *stream, const char *key)
{
    begin_item(stream, key);
    open_bracket(stream, '[');
}

void json_stream_close_list(struct json_stream *stream)
{
    close_bracket(stream, ']');
}

void json_stream_end(struct json_stream *stream)
{
    close_bracket(stream, '}');
    fputc('\n', stream->out);
}

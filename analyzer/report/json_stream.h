/* Writes JSON, a large object piece by piece: Jansson's tree of a long list takes gigabytes. */
#pragma once

#include <jansson.h>
#include <stdio.h>

/** Writes @json, and ends it. */
void json_write(FILE *out, json_t *json, bool indented);

/** An object that is being written. */
struct json_stream {
    FILE *out;
    bool indented;
    int depth;
    bool is_empty; /* the object or list that is open */
};

struct json_stream json_stream_begin(FILE *out, bool indented);

/** Writes @json and ends it. In a list, @key is nullptr. A key must need no escapes. */
void json_stream_add(struct json_stream *stream, const char *key, json_t *json);
void json_stream_open_list(struct json_stream *stream, const char *key);
void json_stream_close_list(struct json_stream *stream);

/** Closes the object, and the line. */
void json_stream_end(struct json_stream *stream);

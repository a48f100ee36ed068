/*
 * jcmd's and Actuator's JSON. Jansson builds whole trees, which for a million threads would not fit
 * in memory, so this follows the brackets and gives it one thread at a time.
 */
#include "base/limits.h"
#include "formats/dump/importer.h"
#include "formats/dump/json_threads.h"
#include "formats/dump/scan.h"
#include "formats/dump/timestamp.h"

struct json_dump {
    struct dump *dump;
    struct java_dump *java;
    GHashTable *frame_cache;
    int depth;
    int threads_depth; /* inside an array of threads; otherwise 0 */
    bool in_string;
    bool escaped;
    bool after_colon;
    bool ended;
    GString *string; /* the latest one outside a thread */
    GString *key;
    GString *thread; /* the text so far of the one that is being read */
    const char *container;
};

static const char *value_of(const char *text, const char *key)
{
    return scan_blanks(scan_past(scan_blanks(scan_past(text, key)), ":"));
}

static const char *find_object(const char *line)
{
    const char *key = strstr(line, "\"thread");
    while (key && !scan_past(value_of(key, "\"threadDump\""), "{") &&
           !scan_past(value_of(key, "\"threads\""), "["))
        key = strstr(key + 1, "\"thread");
    // A brace just before the key is no part of a log's prefix.
    const char *brace = key ? memrchr(line, '{', (size_t)(key - line)) : nullptr;
    return brace && scan_blanks(brace + 1) == key ? brace : key;
}

/** Spring Boot 1 gives a bare array. */
static const char *find_array(const char *line)
{
    const char *rest = scan_blanks(scan_past(line, "["));
    const char *first = scan_blanks(scan_past(rest, "{"));
    return scan_done(rest) || scan_done(first) || scan_past(first, "\"") ? line : nullptr;
}

static void *begin(struct dump *dump, const struct import_context *context)
{
    struct json_dump *reader = g_new0(struct json_dump, 1);
    reader->dump = dump;
    reader->java = java_dump_new(dump);
    reader->frame_cache = context->frame_cache;
    reader->string = g_string_new(nullptr);
    reader->key = g_string_new("threads");
    reader->thread = g_string_new(nullptr);
    return reader;
}

static void read_member(struct json_dump *reader, const char *key, const char *value)
{
    struct dump *dump = reader->dump;
    if (strcmp(key, "processId") == 0)
        dump->snapshot->pid = scan_int(value);
    else if (strcmp(key, "time") == 0)
        timestamp_scan(value, &dump->snapshot->wall_time_ns);
    else if (strcmp(key, "runtimeVersion") == 0)
        java_set_version(dump, value);
    else if (strcmp(key, "container") == 0)
        reader->container = scan_past(value, "<root>") ? nullptr : dump_text_until(dump, value, "");
}

static void read_thread(struct json_dump *reader)
{
    json_t *object = json_loadb(reader->thread->str, reader->thread->len, JSON_ALLOW_NUL, nullptr);
    if (!object && reader->thread->len < MAX_JSON_THREAD_BYTES) {
        g_autofree char *valid =
            g_utf8_make_valid(reader->thread->str, (gssize)reader->thread->len);
        object = json_loads(valid, JSON_ALLOW_NUL, nullptr);
    }
    if (!json_thread_add(reader->java, reader->frame_cache, object, reader->container))
        reader->dump->snapshot->incomplete = "some of the dump's threads are not valid JSON";
    json_decref(object);
    g_string_truncate(reader->thread, 0);
}

static bool in_thread(const struct json_dump *reader)
{
    return reader->threads_depth > 0 && reader->depth > reader->threads_depth;
}

static void keep(struct json_dump *reader, const char *text, size_t length)
{
    GString *kept = in_thread(reader) ? reader->thread : reader->string;
    if (kept->len < MAX_JSON_THREAD_BYTES)
        g_string_append_len(kept, text, (gssize)length);
}

static const char *read_in_string(struct json_dump *reader, const char *at)
{
    size_t plain = reader->escaped ? 1 : strcspn(at, "\"\\");
    reader->escaped = plain == 0 && *at == '\\';
    reader->in_string = plain > 0 || reader->escaped;
    if (plain > 0 || in_thread(reader))
        keep(reader, at, MAX(plain, 1));
    else if (!reader->in_string && reader->after_colon)
        read_member(reader, reader->key->str, reader->string->str);
    return at + MAX(plain, 1);
}

static void open_bracket(struct json_dump *reader, const char *at)
{
    reader->depth++;
    if (*at == '[' && reader->threads_depth == 0 && strcmp(reader->key->str, "threads") == 0)
        reader->threads_depth = reader->depth;
    if (in_thread(reader))
        keep(reader, at, 1);
}

static void close_bracket(struct json_dump *reader, const char *at)
{
    bool was_in_thread = in_thread(reader);
    keep(reader, at, 1);
    reader->depth--;
    if (was_in_thread && !in_thread(reader))
        read_thread(reader);
    if (reader->depth < reader->threads_depth)
        reader->threads_depth = 0;
    reader->ended = reader->depth <= 0;
}

/** Returns what follows the token at @at, or nullptr if JSON has none like it. */
static const char *read_token(struct json_dump *reader, const char *at)
{
    size_t length = strspn(at, DIGITS "+-.Eaeflnrstu");
    if (*at == '{' || *at == '[') {
        open_bracket(reader, at);
    } else if (*at == '}' || *at == ']') {
        close_bracket(reader, at);
    } else if (length == 0 && !strchr("\":,", *at)) {
        return nullptr;
    } else if (in_thread(reader)) {
        keep(reader, at, MAX(length, 1));
    } else if (*at == '"') {
        g_string_truncate(reader->string, 0);
    } else if (*at == ':') {
        g_string_assign(reader->key, reader->string->str);
    } else if (g_ascii_isdigit(*at) && strcmp(reader->key->str, "processId") == 0) {
        reader->dump->snapshot->pid = scan_int(at);
    }
    reader->in_string = *at == '"';
    reader->after_colon = *at == ':' || (reader->after_colon && reader->in_string);
    return at + MAX(length, 1);
}

static bool read_line(void *state, const struct line *line)
{
    struct json_dump *reader = state;
    const char *at = line->text;
    // The brace that holds the first key is on an earlier line, unless all is on one.
    if (reader->depth == 0)
        at += strspn(at, "{ ");
    while (at && *at && !reader->ended) {
        if (reader->in_string)
            at = read_in_string(reader, at);
        else
            at = *at == ' ' ? scan_blanks(at) : read_token(reader, at);
    }
    reader->dump->closed |= reader->ended || !at || (reader->in_string && !line->continues);
    return at != nullptr;
}

static void finish(void *state)
{
    struct json_dump *reader = state;
    if (!reader->ended)
        dump_cut_off(reader->dump);
    java_dump_finish(reader->java);
    g_string_free(reader->string, TRUE);
    g_string_free(reader->key, TRUE);
    g_string_free(reader->thread, TRUE);
    g_free(reader);
}

const struct importer json_object_importer = {find_object, false,  begin,
                                              read_line,   finish, {"\"thread"}};
const struct importer json_array_importer = {find_array, true, begin, read_line, finish, {nullptr}};

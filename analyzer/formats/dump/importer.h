/* One kind of text dump. */
#pragma once

#include "formats/dump/dump.h"
#include "formats/dump/lines.h"

struct import_context {
    /* The lines before the dump, nearest first, without blank ones; ends with nullptr. */
    const char *const *lines_before;
    /* From a line's text to its frame, for all the dumps of one input. Owns its keys. */
    GHashTable *frame_cache;
};

struct importer {
    /** Where in @line such a dump starts, or nullptr. What comes before is a log's prefix. */
    const char *(*find_start)(const char *line);
    /** Its start is too common a line to end another dump. */
    bool starts_faintly;
    /** Returns the state for the other two. The first line follows. */
    void *(*begin)(struct dump *dump, const struct import_context *context);
    /** False for a line that is no part of this dump, such as the start of the next. */
    bool (*read_line)(void *state, const struct line *line);
    /** Completes the snapshot and frees @state. */
    void (*finish)(void *state);
    /** Words, one of which is in every line that find_start() accepts; or none. */
    const char *marks[8];
};

extern const struct importer jvm_text_importer;
extern const struct importer jvm_header_importer;
extern const struct importer plain_java_importer;
extern const struct importer hadoop_text_importer;
extern const struct importer javacore_importer;
extern const struct importer json_object_importer;
extern const struct importer json_array_importer;
extern const struct importer native_text_importer;
extern const struct importer python_text_importer;

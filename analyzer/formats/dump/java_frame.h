/* Java frames and class names, as the JVMs and their tools print them. */
#pragma once

#include "formats/dump/dump.h"

/**
 * Reads "loader/module/a.b.Class.method(File.java:1)", with the module inside the brackets too,
 * and the serviceability agent's "a.b.Class.method(int) @bci=2, line=1". nullptr for anything else.
 * @cache is an import_context's.
 */
const struct frame *java_frame_parse(struct dump *dump, GHashTable *cache, const char *text);

/** As java_frame_parse(), but strict, for a line that no "at" marks as a frame. */
const struct frame *java_frame_parse_bare(struct dump *dump, GHashTable *cache, const char *text);

/** As java_frame_parse(), for a javacore's "a/b/Class.method(File.java:1(Compiled Code))". */
const struct frame *java_frame_parse_slashed(struct dump *dump, GHashTable *cache,
                                             const char *text);

/** "a/b/Class" gives "a.b.Class". A hidden class keeps the slash before its number. */
const char *java_class_name(struct dump *dump, const char *text, size_t length);

/** Whether a thread's stack can begin with @frame. */
bool java_frame_is_entry(const struct frame *frame);

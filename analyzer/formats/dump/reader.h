/* Finds the dumps in a text, whatever else it holds, in one pass. */
#pragma once

#include "base/input.h"
#include "formats/dump/dump.h"

struct dump_reader;

/** @progress may be nullptr. */
struct dump_reader *dump_reader_new(struct input *input, struct names *names,
                                    void (*progress)(const char *what, double share));
void dump_reader_free(struct dump_reader *reader);
typedef struct dump_reader DumpReader;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DumpReader, dump_reader_free)

/**
 * Sets @dump, which the caller frees, or nullptr after the last one. Fails if the text holds no
 * dump at all, saying what it looks like instead.
 */
bool dump_reader_next(struct dump_reader *reader, struct dump **dump, GError **error);

/** After the last dump: a sentence about a part of the text that went unread, or nullptr. */
const char *dump_reader_unread(const struct dump_reader *reader);

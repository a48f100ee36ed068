/* What `poolscope stacks --format jstack` has that a JVM's dump has not. */
#pragma once

#include "formats/dump/dump.h"

/** Whether @banner is poolscope's. If so, sets the runtime that it names. */
bool own_read_banner(struct dump *dump, const char *banner);

/** Reads "function(place)", of any runtime. nullptr for anything else. */
const struct frame *own_frame_parse(struct dump *dump, const char *text);

/** What the line "... (reason)" stands for. */
enum stack_end own_stack_end(const char *line);

/* Frames of machine code, as gdb and eu-stack print them. */
#pragma once

#include "formats/dump/dump.h"

/** @text follows the frame's number. Arguments, which can be application data, are dropped. */
const struct frame *native_frame_parse_gdb(struct dump *dump, const char *text);
const struct frame *native_frame_parse_eu_stack(struct dump *dump, const char *text);

/** @frame, at the "file:line" or "file:line:column" of @place. */
const struct frame *native_frame_locate(struct dump *dump, const struct frame *frame,
                                        const char *place);

/* What a file is, told from its first bytes. */
#pragma once

#include "base/input.h"

/** What to do instead, for messages about a file that is of no use. */
#define TAKE_A_DUMP "run `poolscope PID` on the process, or save `jcmd PID Thread.print -l`"

enum file_kind {
    FILE_CORE,
    FILE_RECORDING,
    FILE_TEXT, /* or anything else that may have a dump in it */
};

/** Consumes nothing. Fails for a kind that poolscope cannot read, saying what to use instead. */
bool file_kind_of(struct input *input, enum file_kind *kind, GError **error);

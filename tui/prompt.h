/* The line on which a search, a filter or a file name is typed. */
#pragma once

#include "tui/dashboard.h"
#include "tui/screen/terminal.h"

/** @kind is an enum prompt_kind. */
void prompt_open(struct dashboard *dashboard, int kind);
void prompt_handle(struct dashboard *dashboard, struct event event);
const char *prompt_label(enum prompt_kind kind);

/* The man page and the shell completions, from the tables of commands and options. */
#pragma once

#include "cli/options.h"

void manual_append_man(GString *out);
void manual_append_bash(GString *out);
void manual_append_zsh(GString *out);

/* A terminal description for hosts that have none. */
#pragma once

#define BUILT_IN_TERMINAL "poolscope"

/** The value of $TERMINFO under which ncurses knows BUILT_IN_TERMINAL. The caller frees it. */
char *terminfo_built_in(void);

/* Lets Ctrl-C, SIGTERM and SIGHUP end a long command between two samples. */
#pragma once

#include <stdint.h>

/** The same signal a second time kills as usual, in case the command is stuck in a write. */
void interrupt_catch(void);

/** As clock_sleep_until(), but false at once if one of those signals has come. */
bool interrupt_sleep_until(int64_t deadline_ns);

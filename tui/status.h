/* The two lines that say what is on screen, and how far to trust it. */
#pragma once

#include "tui/dashboard.h"

/** The verdict, marked if it is not the target's present state. */
void status_banner(const struct dashboard *dashboard, struct line *line);
/** Where the user is, or a message; and the time of the sample. */
void status_line(const struct dashboard *dashboard, struct line *line);

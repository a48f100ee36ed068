/* The screen around the page: the verdict, the tabs, the status line and the footer. */
#pragma once

#include "tui/dashboard.h"

/** Takes the window's size, and brings the page up to date within it. */
void frame_fit(struct dashboard *dashboard);
/** Draws everything on ncurses's own copy of the screen. */
void frame_draw(struct dashboard *dashboard);

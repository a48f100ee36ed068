/* Moving within a page, and from page to page. Most take a signed count, as keys.c gives it. */
#pragma once

#include "tui/dashboard.h"

void navigate_rows(struct dashboard *dashboard, int rows);
void navigate_half_pages(struct dashboard *dashboard, int halves);
void navigate_to_end(struct dashboard *dashboard, int direction);
void navigate_sections(struct dashboard *dashboard, int direction);
void navigate_sideways(struct dashboard *dashboard, int direction);
/** Scrolls, and takes the selection along. */
void navigate_scroll(struct dashboard *dashboard, int rows);
/** To the next match of the search; with a @direction of 0, the first from where it began. */
void navigate_matches(struct dashboard *dashboard, int direction);
/** Selects row @index, or the nearest that can be selected, looking first in @direction. */
void navigate_select(struct dashboard *dashboard, int index, int direction);

void navigate_open(struct dashboard *dashboard, int unused);
void navigate_back(struct dashboard *dashboard, int unused);
void navigate_help(struct dashboard *dashboard, int unused);
void navigate_tabs(struct dashboard *dashboard, int direction);
void navigate_to_tab(struct dashboard *dashboard, unsigned tab);

/** Finds the selected item in a page that has been built again. */
void navigate_restore(struct dashboard *dashboard);
/** Scrolls the selection into a body of the present height. */
void navigate_reveal(struct dashboard *dashboard);
/** The row on line @y of the body. A table's titles stay on the first line while it scrolls. */
int navigate_row_at(const struct dashboard *dashboard, int y);

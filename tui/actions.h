/* What the keys do, besides moving and typing. Each takes the argument that keys.c gives it. */
#pragma once

#include "tui/dashboard.h"

void action_sort(struct dashboard *dashboard, int unused);
/** Sorts by a column, as place.sort counts them; by the same one again, in reverse. */
void action_sort_by(struct dashboard *dashboard, unsigned sort);
void action_reverse(struct dashboard *dashboard, int unused);
void action_unfold(struct dashboard *dashboard, int unused);
void action_zoom(struct dashboard *dashboard, int direction);
void action_list_processes(struct dashboard *dashboard, int unused);

void action_pause(struct dashboard *dashboard, int unused);
void action_step(struct dashboard *dashboard, int direction);
void action_step_to_change(struct dashboard *dashboard, int direction);

void action_redraw(struct dashboard *dashboard, int unused);
void action_quit(struct dashboard *dashboard, int unused);

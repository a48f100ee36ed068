/* Puts lines on the screen, in what colours and characters the terminal has. */
#pragma once

#include "tui/screen/line.h"

void paint_init(void);

/** Draws as much of @line as fits on row @y from column @x, without its first @skip columns. */
void paint_line(const struct line *line, int y, int x, int skip);

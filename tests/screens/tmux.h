/* A shell in a tmux of the test's own, to type at and to read. */
#pragma once

#include "support/run.h"

/** Opens a window with `sh` in the scratch directory, and poolscope on its PATH. */
void tmux_open(int width, int height);
/** Types a command line, and Enter. */
void tmux_run(const char *format, ...) G_GNUC_PRINTF(1, 2);
/** Presses keys, by tmux's names for them. Other words are typed letter by letter. */
void tmux_keys(const char *keys);
/** A click of the left button, or with 64 and 65 a turn of the wheel. @x and @y count from 0. */
void tmux_mouse(int button, int x, int y);
void tmux_resize(int width, int height);

/* These return text that lasts until the next call. */
const char *tmux_screen(void);
const char *tmux_screen_with_colours(void);
/** The value of a tmux format, such as "#{alternate_on}". */
const char *tmux_show(const char *format);

/** Waits until the screen has @text, and returns the screen. */
#define await_text(text) tmux_await(text, true, __FILE__, __LINE__)
#define await_no_text(text) tmux_await(text, false, __FILE__, __LINE__)
const char *tmux_await(const char *text, bool wanted, const char *file, int line);

/** Waits until the screen equals saved/NAME.txt. With SAVE_SCREENS set, writes that file. */
#define await_screen(name) tmux_await_saved(name, __FILE__, __LINE__)
void tmux_await_saved(const char *name, const char *file, int line);

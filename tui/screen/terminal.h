/* The terminal: its set-up, its signals, its input, and its return to normal. */
#pragma once

#include "base/error.h"

enum event_kind {
    EVENT_NONE,
    EVENT_KEY,       /* an ASCII character or one of ncurses's KEY_ codes */
    EVENT_CHARACTER, /* any other character */
    EVENT_CLICK,
    EVENT_WHEEL, /* its code is the turns, negative for up */
    EVENT_SUSPEND,
    EVENT_END,
};

struct event {
    enum event_kind kind;
    int code;
    int x;
    int y;
};

/** Call it before starting any thread: it sets the locale and the signal mask. */
struct terminal *terminal_open(GError **error);
void terminal_close(struct terminal *terminal);

/** Sleeps until there may be an event, until terminal_wake(), or for @timeout_ms. */
void terminal_wait(struct terminal *terminal, int timeout_ms);
/** Any thread may call this, also after terminal_close(). */
void terminal_wake(void);
/** The next event, without waiting. */
struct event terminal_read(struct terminal *terminal);

/** Stops this process as Ctrl-Z does, and returns when it is continued. */
void terminal_suspend(void);

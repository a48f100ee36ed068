/* Writes the history as a recording, on a thread of its own. */
#pragma once

#include "tui/feed/history.h"

/** Fails if @path cannot be created. @done is called from the saver's thread. */
struct saver *saver_start(const struct history *history, const char *path, void (*done)(void),
                          GError **error);
bool saver_is_done(struct saver *saver);
/** Waits for it and frees it. Returns a sentence on how it went, which the caller frees. */
char *saver_finish(struct saver *saver, bool *saved);

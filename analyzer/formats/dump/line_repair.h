/* Undoes, in place, what happens to one line on its way from a process into a file. */
#pragma once

#include <stddef.h>

/** Makes every kind of blank a space, drops colours, restores quotes, and trims. */
const char *line_repair(char *text, size_t length);

/**
 * If @text is a record of a JSON log, unescapes its message, which can hold several lines, and
 * returns it without its last line end. Otherwise returns nullptr and changes nothing.
 */
const char *line_unwrap_json(char *text, size_t length, size_t *message_length);

/* Owns many small things that end together. */
#pragma once

#include <glib.h>

struct arena *arena_new(void);
void arena_free(struct arena *arena);

/** Returns @item, which @destroy will end with the arena. */
void *arena_keep(struct arena *arena, void *item, GDestroyNotify destroy);

/** Zeroed memory. */
void *arena_alloc(struct arena *arena, size_t size);
GPtrArray *arena_list(struct arena *arena);
/** At a tenth of the cost, but only to be read. */
GPtrArray *arena_list_of_one(struct arena *arena, void *item);
GArray *arena_array(struct arena *arena, size_t element_size);
char *arena_string(struct arena *arena, const char *text);
char *arena_printf(struct arena *arena, const char *format, ...) G_GNUC_PRINTF(2, 3);
/** Keeps the text of @string, and ends the rest of it. */
char *arena_take(struct arena *arena, GString *string);

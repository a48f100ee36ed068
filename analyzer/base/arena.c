#include "base/arena.h"

#include <string.h>

#include "base/each.h"

enum {
    BLOCK_BYTES = 16384,
    ALIGNMENT = 8,
};

struct kept {
    void *item;
    GDestroyNotify destroy;
};

struct arena {
    GArray *kept;
    char *block;
    size_t room;
};

struct arena *arena_new(void)
{
    struct arena *arena = g_new0(struct arena, 1);
    arena->kept = ARRAY_OF(struct kept);
    return arena;
}

void arena_free(struct arena *arena)
{
    if (!arena)
        return;
    FOR_EACH_VALUE (struct kept, kept, arena->kept)
        kept->destroy(kept->item);
    g_array_unref(arena->kept);
    g_free(arena);
}

void *arena_keep(struct arena *arena, void *item, GDestroyNotify destroy)
{
    struct kept kept = {item, destroy};
    if (item)
        g_array_append_val(arena->kept, kept);
    return item;
}

void *arena_alloc(struct arena *arena, size_t size)
{
    size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (size > BLOCK_BYTES / 4)
        return arena_keep(arena, g_malloc0(size), g_free);
    if (size > arena->room || !arena->block) {
        arena->block = arena_keep(arena, g_malloc0(BLOCK_BYTES), g_free);
        arena->room = BLOCK_BYTES;
    }
    arena->room -= size;
    return arena->block + arena->room;
}

GPtrArray *arena_list(struct arena *arena)
{
    return arena_keep(arena, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
}

GPtrArray *arena_list_of_one(struct arena *arena, void *item)
{
    struct single {
        GPtrArray list;
        void *item;
    } *single = arena_alloc(arena, sizeof *single);
    *single = (struct single){{&single->item, 1}, item};
    return &single->list;
}

GArray *arena_array(struct arena *arena, size_t element_size)
{
    return arena_keep(arena, g_array_new(FALSE, TRUE, (guint)element_size),
                      (GDestroyNotify)g_array_unref);
}

char *arena_string(struct arena *arena, const char *text)
{
    size_t size = strlen(text) + 1;
    return memcpy(arena_alloc(arena, size), text, size);
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return arena_keep(arena, text, g_free);
}

char *arena_take(struct arena *arena, GString *string)
{
    return arena_keep(arena, g_string_free(string, FALSE), g_free);
}

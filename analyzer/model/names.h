/* Strings, frames and stacks, interned across samples: equal ones are the same pointer. */
#pragma once

#include <glib.h>
#include <stdint.h>

enum {
    LINE_UNKNOWN = 0,
    LINE_NATIVE = -1,
    START_UP_FRAMES = 2, /* the C library's, at the bottom of each stack of machine code */
};

/** What a debugger's dump calls a function without a symbol. */
#define NAMELESS_FUNCTION "??"

struct frame {
    const char *function;
    const char *file; /* nullptr if unknown */
    int line;
    const char *module;    /* the binary or library of a frame of machine code; otherwise nullptr */
    const char *qualified; /* what the catalogue matches: the function, with its Python module */
    const char *short_name; /* see frame_short_name() */
    unsigned number;        /* the frames of one struct names count from 0 */
};

enum stack_end {
    STACK_COMPLETE,
    STACK_TOO_DEEP,
    STACK_BROKEN,
    STACK_NOT_SAMPLED,
    STACK_NO_UNWIND_INFO,
    STACK_FILE_MISSING,
    STACK_CUT_OFF,
    STACK_DENIED,
    STACK_INFERRED,
};

struct stack {
    guint hash;
    enum stack_end end;
    unsigned depth;
    const struct frame *const *frames; /* innermost first */
    unsigned number;                   /* as a frame's */
};

/**
 * Where @memos keeps something for the frame or the stack with this @number; nullptr at first. Far
 * cheaper than a hash table.
 */
static inline gpointer *memo_slot(GPtrArray *memos, unsigned number)
{
    if (number >= memos->len)
        g_ptr_array_set_size(memos, (int)number + 1);
    return &memos->pdata[number];
}

struct names;
struct names *names_new(void);
void names_free(struct names *names);
typedef struct names Names;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Names, names_free)

/** How many strings, frames and stacks it holds. It never forgets one. */
size_t names_count(const struct names *names);

/** @text must already be safe: see text_sanitise(). */
const char *names_string(struct names *names, const char *text);
/** As names_string(), and frees @text. nullptr gives nullptr. */
const char *names_take(struct names *names, char *text);
/** @function and @file come from names_string(). */
const struct frame *names_frame(struct names *names, const char *function, const char *file,
                                int line);
/** A frame of machine code. @module also comes from names_string(). */
const struct frame *names_native_frame(struct names *names, const char *function, const char *file,
                                       int line, const char *module);
const struct stack *names_stack(struct names *names, const struct frame *const *frames,
                                unsigned depth, enum stack_end end);

/** Whether it reaches the thread's entry. */
static inline bool stack_is_whole(const struct stack *stack)
{
    return stack->end == STACK_COMPLETE || stack->end == STACK_INFERRED;
}

/** Why a stack stops short or is less than certain; nullptr for a complete one. */
const char *stack_end_reason(enum stack_end end);

/** "a.b.Class" gives "Class". Points into @type. */
const char *type_short_name(const char *type);
/** "a.b.Class.method" gives "Class.method". Points into @function. */
const char *function_short_name(const char *function);
/** function_short_name(), except that the name of machine code stays whole. */
static inline const char *frame_short_name(const struct frame *frame)
{
    return frame->short_name;
}
/** Appends "Class.method (File.java:31)". */
void frame_append_short(GString *out, const struct frame *frame);

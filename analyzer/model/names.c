#include "model/names.h"

#include <string.h>

#include "base/each.h"
#include "model/module_path.h"

struct names {
    GStringChunk *texts;
    GHashTable *strings;
    GHashTable *frames;
    GHashTable *stacks;
};

static guint frame_hash(gconstpointer key)
{
    const struct frame *frame = key;
    return (guint)hash_mix(from_key(frame->function), (uint64_t)frame->line << 32);
}

static gboolean frame_equal(gconstpointer left, gconstpointer right)
{
    const struct frame *a = left;
    const struct frame *b = right;
    return a->function == b->function && a->file == b->file && a->line == b->line &&
           a->module == b->module;
}

static guint stack_hash(gconstpointer key)
{
    return ((const struct stack *)key)->hash;
}

static gboolean stack_equal(gconstpointer left, gconstpointer right)
{
    const struct stack *a = left;
    const struct stack *b = right;
    return a->end == b->end && a->depth == b->depth &&
           (a->depth == 0 || memcmp(a->frames, b->frames, a->depth * sizeof(void *)) == 0);
}

struct names *names_new(void)
{
    struct names *names = g_new(struct names, 1);
    names->texts = g_string_chunk_new(16384);
    names->strings = g_hash_table_new(g_str_hash, g_str_equal);
    names->frames = g_hash_table_new_full(frame_hash, frame_equal, g_free, nullptr);
    names->stacks = g_hash_table_new_full(stack_hash, stack_equal, g_free, nullptr);
    return names;
}

void names_free(struct names *names)
{
    if (!names)
        return;
    g_hash_table_unref(names->stacks);
    g_hash_table_unref(names->frames);
    g_hash_table_unref(names->strings);
    g_string_chunk_free(names->texts);
    g_free(names);
}

const char *names_string(struct names *names, const char *text)
{
    char *interned = g_hash_table_lookup(names->strings, text);
    if (!interned)
        g_hash_table_add(names->strings, interned = g_string_chunk_insert(names->texts, text));
    return interned;
}

size_t names_count(const struct names *names)
{
    return (size_t)g_hash_table_size(names->strings) + g_hash_table_size(names->frames) +
           g_hash_table_size(names->stacks);
}

const char *names_take(struct names *names, char *text)
{
    const char *interned = text ? names_string(names, text) : nullptr;
    g_free(text);
    return interned;
}

const struct frame *names_frame(struct names *names, const char *function, const char *file,
                                int line)
{
    return names_native_frame(names, function, file, line, nullptr);
}

const struct frame *names_native_frame(struct names *names, const char *function, const char *file,
                                       int line, const char *module)
{
    struct frame wanted = {
        function, file, line, module, function, function, g_hash_table_size(names->frames)};
    struct frame *frame = g_hash_table_lookup(names->frames, &wanted);
    if (!frame) {
        frame = g_memdup2(&wanted, sizeof wanted);
        if (file && !module)
            frame->qualified = names_take(names, module_path_qualify(function, file)) ?: function;
        if (!module)
            frame->short_name = function_short_name(frame->qualified);
        g_hash_table_add(names->frames, frame);
    }
    return frame;
}

const struct stack *names_stack(struct names *names, const struct frame *const *frames,
                                unsigned depth, enum stack_end end)
{
    uint64_t hash = end;
    for (unsigned i = 0; i < depth; i++)
        hash = hash_mix(hash, from_key(frames[i]));
    struct stack wanted = {(guint)hash, end, depth, .frames = frames};
    struct stack *stack = g_hash_table_lookup(names->stacks, &wanted);
    if (stack)
        return stack;
    stack = g_malloc(sizeof *stack + depth * sizeof(void *));
    *stack = wanted;
    stack->number = g_hash_table_size(names->stacks);
    stack->frames = depth ? memcpy(stack + 1, frames, depth * sizeof(void *)) : nullptr;
    g_hash_table_add(names->stacks, stack);
    return stack;
}

const char *stack_end_reason(enum stack_end end)
{
    static const char *const reasons[] = {
        [STACK_TOO_DEEP] = "deeper frames left out",
        [STACK_BROKEN] = "the rest of the stack could not be read",
        [STACK_NOT_SAMPLED] = "running, and could not be sampled without a risk to the thread",
        [STACK_NO_UNWIND_INFO] = "no unwind information leads further without the registers",
        [STACK_FILE_MISSING] = "the next frame needs a file that is missing or does not match",
        [STACK_CUT_OFF] = "the source ends before the stack does",
        [STACK_DENIED] = "no permission to read this stack",
        [STACK_INFERRED] = "a frame's size was worked out from its code, and checked",
    };
    return reasons[end];
}

const char *type_short_name(const char *type)
{
    const char *dot = strrchr(type, '.');
    return dot ? dot + 1 : type;
}

const char *function_short_name(const char *function)
{
    const char *method = strrchr(function, '.');
    const char *dot = method ? memrchr(function, '.', (size_t)(method - function)) : nullptr;
    return dot ? dot + 1 : function;
}

void frame_append_short(GString *out, const struct frame *frame)
{
    g_string_append(out, frame_short_name(frame));
    if (frame->file && frame->line > 0)
        g_string_append_printf(out, " (%s:%d)", frame->file, frame->line);
}

#include "runtime/cpython/frames.h"

#include <string.h>

#include "base/each.h"
#include "base/limits.h"
#include "runtime/cpython/containers.h"
#include "runtime/cpython/tables.h"

enum {
    INSTRUCTION_BYTES = 2,
    PREFETCH_ROUNDS = 32,
    /* From 3.14 a frame's references carry flags in their low bits; both set make a number. */
    REFERENCE_FLAGS = 3,
};

/* The pointers from co_filename to the line table, which no two live code objects share. */
struct identity {
    uint64_t words[4];
};

struct code {
    struct identity identity;
    unsigned checked_at;
    const char *function;
    const char *file;
    int first_line;
    int64_t first_traceable;
    int64_t size;
    GBytes *lines;
    GHashTable *frames; /* by offset */
};

struct codes {
    struct names *names;
    GHashTable *by_address;
    unsigned checks;
};

static remote_addr untagged(uint64_t reference)
{
    return (reference & REFERENCE_FLAGS) == REFERENCE_FLAGS
               ? 0
               : reference & ~(uint64_t)REFERENCE_FLAGS;
}

/* From 3.12 each call of the interpreter links in a frame that lies on its own C stack. */
static bool is_shim(struct objects *objects, remote_addr frame)
{
    const struct layout *layout = objects->layout;
    return layout->owner_shim != ABSENT &&
           byte_of(objects, frame, layout->frame_owner) >= layout->owner_shim;
}

static bool is_generator(struct objects *objects, remote_addr frame)
{
    return byte_of(objects, frame, objects->layout->frame_owner) ==
           objects->layout->owner_generator;
}

/* A frame that has returned or yielded loses its caller, and so looks like the outermost. */
static bool could_be_outermost(struct objects *objects, remote_addr frame)
{
    const struct layout *layout = objects->layout;
    if (layout->frame_state != ABSENT)
        return byte_of(objects, frame, layout->frame_state) == layout->frame_executing;
    return layout->owner_shim != ABSENT ? is_shim(objects, frame) : !is_generator(objects, frame);
}

static uint64_t position_of(struct objects *objects, remote_addr frame)
{
    const struct layout *layout = objects->layout;
    return layout->frame_position != ABSENT
               ? (uint64_t)int_of(objects, frame, layout->frame_position)
               : word_of(objects, frame, layout->frame_instruction);
}

static remote_addr cframe_of(struct objects *objects, remote_addr state)
{
    int offset = objects->layout->thread_cframe;
    return offset != ABSENT ? word_of(objects, state, offset) : 0;
}

static remote_addr top_frame(struct objects *objects, remote_addr state)
{
    const struct layout *layout = objects->layout;
    return layout->thread_frame != ABSENT
               ? word_of(objects, state, layout->thread_frame)
               : word_of(objects, cframe_of(objects, state), layout->cframe_frame);
}

void frames_prefetch(struct objects *objects, const GArray *states)
{
    g_autoptr(GArray) level = g_array_copy((GArray *)states);
    memory_prefetch(objects->memory, states);
    FOR_EACH_VALUE (remote_addr, at, level)
        *at = cframe_of(objects, *at);
    memory_prefetch(objects->memory, level);
    for (guint i = 0; i < states->len; i++)
        g_array_index(level, remote_addr, i) =
            top_frame(objects, g_array_index(states, remote_addr, i));
    for (unsigned round = 0; level->len > 0 && round < PREFETCH_ROUNDS; round++) {
        memory_prefetch(objects->memory, level);
        for (guint i = level->len; i-- > 0;) {
            remote_addr *at = &g_array_index(level, remote_addr, i);
            remote_addr page = *at / PAGE_BYTES;
            for (unsigned step = 0; *at && *at / PAGE_BYTES == page && step < PAGE_BYTES / 64;
                 step++)
                *at = word_of(objects, *at, objects->layout->frame_previous);
            if (!*at)
                g_array_remove_index_fast(level, i);
        }
    }
}

enum walk_end frames_walk(struct objects *objects, remote_addr state, GArray *frames)
{
    const struct layout *layout = objects->layout;
    unsigned faults = memory_faults(objects->memory);
    remote_addr cframe = cframe_of(objects, state);
    remote_addr at = top_frame(objects, state);
    remote_addr last = 0;
    remote_addr landmark = 0;
    unsigned unplaced = frames->len;
    for (unsigned step = 1; at; step++) {
        if (at % WORD || at == landmark || memory_faults(objects->memory) != faults)
            return WALK_BROKEN;
        if (step > MAX_PYTHON_FRAMES || frames->len > MAX_PYTHON_FRAMES)
            return WALK_CUT;
        landmark = step & (step - 1) ? landmark : at;
        if (is_shim(objects, at)) {
            for (; unplaced < frames->len; unplaced++)
                g_array_index(frames, struct python_frame, unplaced).stack_address = at;
        } else {
            struct python_frame frame = {
                .address = at,
                .code = untagged(word_of(objects, at, layout->frame_code)),
                .position = position_of(objects, at),
                .stack_address = cframe,
            };
            g_array_append_val(frames, frame);
        }
        if (layout->cframe_previous != ABSENT &&
            (layout->frame_is_entry == ABSENT || byte_of(objects, at, layout->frame_is_entry)))
            cframe = word_of(objects, cframe, layout->cframe_previous);
        last = at;
        at = word_of(objects, at, layout->frame_previous);
    }
    if (memory_faults(objects->memory) != faults)
        return WALK_BROKEN;
    return !last || could_be_outermost(objects, last) ? WALK_WHOLE : WALK_DOUBTFUL;
}

static void code_free(void *pointer)
{
    struct code *code = pointer;
    g_bytes_unref(code->lines);
    g_hash_table_unref(code->frames);
    g_free(code);
}

struct codes *codes_new(struct names *names)
{
    struct codes *codes = g_new(struct codes, 1);
    *codes = (struct codes){names, address_table_new(code_free), 0};
    return codes;
}

void codes_free(struct codes *codes)
{
    if (!codes)
        return;
    g_hash_table_unref(codes->by_address);
    g_free(codes);
}

void codes_forget(struct codes *codes)
{
    g_hash_table_remove_all(codes->by_address);
}

static struct identity identity_of(struct objects *objects, remote_addr code)
{
    const struct layout *layout = objects->layout;
    struct identity identity = {};
    memory_read(objects->memory, field_at(code, layout->code_file), &identity,
                MIN((size_t)(layout->code_lines + WORD - layout->code_file), sizeof identity));
    return identity;
}

static GBytes *read_table(struct objects *objects, remote_addr bytes)
{
    struct characters characters;
    if (!characters_find(objects, bytes, &characters) || characters.count > MAX_CODE_TABLE_BYTES)
        return nullptr;
    g_autofree void *data = g_malloc(characters.count);
    return memory_read(objects->memory, characters.data, data, characters.count)
               ? g_bytes_new_take(g_steal_pointer(&data), characters.count)
               : nullptr;
}

static bool name_code(struct objects *objects, struct names *names, remote_addr address,
                      struct code *code)
{
    const struct layout *layout = objects->layout;
    if (shape_of(objects, address) != SHAPE_CODE)
        return false;
    code->function =
        names_take(names, text_read(objects, word_of(objects, address, layout->code_name)));
    code->file =
        names_take(names, text_read(objects, word_of(objects, address, layout->code_file)));
    return code->function && code->file;
}

const struct frame *function_frame(struct objects *objects, struct names *names,
                                   remote_addr function)
{
    struct code code;
    return shape_of(objects, function) == SHAPE_FUNCTION &&
                   name_code(objects, names,
                             word_of(objects, function, objects->layout->function_code), &code)
               ? names_frame(names, code.function, code.file, LINE_UNKNOWN)
               : nullptr;
}

static struct code *code_at(struct codes *codes, struct objects *objects, remote_addr address)
{
    const struct layout *layout = objects->layout;
    struct code *code = g_hash_table_lookup(codes->by_address, as_key(address));
    struct code named = {};
    if (code || !name_code(objects, codes->names, address, &named))
        return code;
    code = g_memdup2(&named, sizeof named);
    code->first_line = int_of(objects, address, layout->code_first_line);
    code->lines = read_table(objects, word_of(objects, address, layout->code_lines));
    code->frames = address_table_new(nullptr);
    code->size = INT_MAX;
    if (layout->code_instructions != ABSENT) {
        code->size = (int64_t)int_of(objects, address, layout->object_length) * INSTRUCTION_BYTES;
        code->first_traceable =
            (int64_t)int_of(objects, address, layout->code_first_traceable) * INSTRUCTION_BYTES;
    }
    code->identity = identity_of(objects, address);
    g_hash_table_insert(codes->by_address, as_key(address), code);
    return code;
}

static int64_t offset_of(struct objects *objects, const struct python_frame *frame)
{
    const struct layout *layout = objects->layout;
    if (layout->frame_position != ABSENT)
        return (int64_t)frame->position * layout->frame_position_bytes;
    remote_addr start = field_at(frame->code, layout->code_instructions);
    // Without the GIL each thread runs a copy of the instructions.
    uint64_t copy = layout->frame_copy != ABSENT
                        ? (uint32_t)int_of(objects, frame->address, layout->frame_copy)
                        : 0;
    if (copy)
        start = word_of(objects, word_of(objects, frame->code, layout->code_copies) + copy * WORD,
                        layout->code_copy_entries);
    return (int64_t)(frame->position - start);
}

static bool name_frame(struct codes *codes, struct objects *objects, struct python_frame *frame)
{
    const struct layout *layout = objects->layout;
    const struct code *code = code_at(codes, objects, frame->code);
    int64_t offset = code ? offset_of(objects, frame) : 0;
    if (!code || offset < -INSTRUCTION_BYTES || offset >= MIN(code->size, INT_MAX))
        return false;
    frame->offset = (int)offset;
    if (layout->frame_owner != ABSENT && offset < code->first_traceable &&
        !is_generator(objects, frame->address))
        return true;
    frame->named = g_hash_table_lookup(code->frames, as_key((uint64_t)offset));
    if (!frame->named) {
        int line = code->lines
                       ? table_line(code->lines, layout->minor, code->first_line, frame->offset)
                       : LINE_UNKNOWN;
        frame->named = names_frame(codes->names, code->function, code->file, line);
        g_hash_table_insert(code->frames, as_key((uint64_t)offset), (gpointer)frame->named);
    }
    return true;
}

/* Drops a known code object whose address now holds another. Returns whether one is left. */
static bool confirm_code(struct codes *codes, struct objects *objects, remote_addr address)
{
    struct code *code = g_hash_table_lookup(codes->by_address, as_key(address));
    if (!code || code->checked_at == codes->checks)
        return code != nullptr;
    code->checked_at = codes->checks;
    struct identity now = identity_of(objects, address);
    return memcmp(&now, &code->identity, sizeof now) == 0 ||
           !g_hash_table_remove(codes->by_address, as_key(address));
}

void codes_prepare(struct codes *codes, struct objects *objects, const GArray *addresses)
{
    const struct layout *layout = objects->layout;
    g_autoptr(GArray) parts = ARRAY_OF(remote_addr);
    if (g_hash_table_size(codes->by_address) > MAX_TABLE_ENTRIES)
        codes_forget(codes);
    codes->checks++;
    memory_prefetch(objects->memory, addresses);
    FOR_EACH_VALUE (const remote_addr, code, addresses) {
        if (confirm_code(codes, objects, *code))
            continue;
        const remote_addr own[] = {word_of(objects, *code, layout->code_name),
                                   word_of(objects, *code, layout->code_file),
                                   word_of(objects, *code, layout->code_lines)};
        g_array_append_vals(parts, own, G_N_ELEMENTS(own));
    }
    memory_prefetch(objects->memory, parts);
}

void frames_list_codes(const GArray *frames, GArray *addresses)
{
    guint at = addresses->len;
    g_array_set_size(addresses, at + frames->len);
    FOR_EACH_VALUE (const struct python_frame, frame, frames)
        g_array_index(addresses, remote_addr, at++) = frame->code;
}

unsigned frames_name(struct codes *codes, struct objects *objects, GArray *frames)
{
    unsigned left = frames->len;
    while (left > 0 &&
           name_frame(codes, objects, &g_array_index(frames, struct python_frame, left - 1)))
        left--;
    return left;
}

int code_variable_index(struct objects *objects, remote_addr code, const char *name)
{
    struct items names;
    items_open(objects, word_of(objects, code, objects->layout->code_variables), &names);
    remote_addr known = 0;
    for (int index = 0; index < MAX_TABLE_ENTRIES && (known = items_next(objects, &names)); index++)
        if (text_equals(objects, known, name))
            return index;
    return -1;
}

remote_addr frame_variable(struct objects *objects, const struct python_frame *frame,
                           const char *name)
{
    const struct layout *layout = objects->layout;
    int index = code_variable_index(objects, frame->code, name);
    return index >= 0
               ? untagged(word_of(objects, frame->address, layout->frame_slots + index * WORD))
               : dict_get(objects, word_of(objects, frame->address, layout->frame_globals), name);
}

static uint64_t kept_depth(struct objects *objects, const struct python_frame *frame)
{
    const struct layout *layout = objects->layout;
    if (layout->code_handlers == ABSENT) {
        int blocks = byte_of(objects, frame->address, layout->frame_block_count);
        int last = layout->frame_block_level + (blocks - 1) * layout->frame_block_size;
        return blocks ? (uint32_t)int_of(objects, frame->address, last) : 0;
    }
    g_autoptr(GBytes) table =
        read_table(objects, word_of(objects, frame->code, layout->code_handlers));
    return table ? table_handler_depth(table, frame->offset) : 0;
}

struct frame_slots frame_slots(struct objects *objects, const struct python_frame *frame)
{
    const struct layout *layout = objects->layout;
    remote_addr first = field_at(frame->address, layout->frame_slots);
    uint64_t variables =
        layout->frame_stack != ABSENT
            ? (word_of(objects, frame->address, layout->frame_stack) - first) / WORD
            : (uint64_t)length_of(objects, word_of(objects, frame->code, layout->code_variables));
    uint64_t depth = (uint32_t)int_of(objects, frame->code, layout->code_stack_size);
    if (variables > MAX_TABLE_ENTRIES || depth > MAX_TABLE_ENTRIES)
        return (struct frame_slots){};
    uint64_t kept = kept_depth(objects, frame);
    return (struct frame_slots){first, (unsigned)(variables + depth), (unsigned)variables,
                                (unsigned)(variables + MIN(kept, depth))};
}

remote_addr frame_slot(struct objects *objects, const struct frame_slots *slots, unsigned index)
{
    return untagged(memory_word(objects->memory, slots->first + (uint64_t)index * WORD));
}

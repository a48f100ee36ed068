#include "symbols/code_walk.h"

#include <string.h>

#include "base/each.h"
#include "symbols/instruction.h"

enum {
    MAX_INSTRUCTIONS = 30000,
    MAX_CALL_BYTES = 8,
    MAX_EXIT_INSTRUCTIONS = 6,
    WORD = 8,
};

/* A place in the code, with sp as an offset from what register base held when the walk began. */
struct path {
    remote_addr at;
    unsigned base;
    int64_t sp;
    bool fp_in_slot;
    int64_t fp_slot;
};

struct walk {
    struct memory *code;
    remote_addr goal; /* or 0, for a return */
    GHashTable *seen;
    GArray *near;
    GArray *after_calls;
    bool varies;
    struct path at_table_jump; /* at is 0 if none was met */
};

static struct instruction decode_at(struct memory *code, remote_addr address)
{
    uint8_t bytes[INSTRUCTION_BYTES] = {};
    if (!memory_read(code, address, bytes, sizeof bytes) &&
        !memory_read(code, address, bytes, MIN(sizeof bytes, PAGE_BYTES - address % PAGE_BYTES)))
        return (struct instruction){.effect = EFFECT_INVALID};
    return instruction_decode(bytes);
}

/* From the entry, the caller's fp is where it was pushed; towards a return, where it is popped. */
static void track_fp(const struct walk *walk, struct path *path, bool pushing)
{
    if (pushing && walk->goal && !path->fp_in_slot) {
        path->fp_in_slot = true;
        path->fp_slot = path->sp;
    } else if (!pushing && walk->goal) {
        path->fp_in_slot &= path->fp_slot != path->sp;
    } else if (!pushing) {
        path->fp_in_slot = path->base == REGISTER_FP || path->sp >= 0;
        path->fp_slot = path->sp;
    }
}

/* Returns whether sp is still known. */
static bool track_sp(struct walk *walk, struct path *path, const struct instruction *instruction)
{
    enum effect effect = instruction->effect;
    walk->varies |= effect == EFFECT_LOSE_SP;
    if (effect == EFFECT_LOSE_SP)
        return false;
    if (effect == EFFECT_SP_FROM_FP || effect == EFFECT_LEAVE) {
        if (walk->goal)
            return false;
        path->base = REGISTER_FP;
        path->sp = instruction->operand;
    }
    if (effect == EFFECT_MOVE_SP || effect == EFFECT_PUSH_FP)
        path->sp += instruction->operand;
    if (effect == EFFECT_PUSH_FP)
        track_fp(walk, path, true);
    if (effect == EFFECT_POP_FP || effect == EFFECT_LEAVE) {
        track_fp(walk, path, false);
        path->sp += WORD;
    }
    return true;
}

/* Follows @path until it ends or makes a call. Returns whether it reached the goal. */
static bool follow(struct walk *walk, struct path *path)
{
    while (path->at != walk->goal) {
        if (g_hash_table_size(walk->seen) == MAX_INSTRUCTIONS ||
            !g_hash_table_add(walk->seen, as_key(path->at)))
            return false;
        struct instruction instruction = decode_at(walk->code, path->at);
        path->at += instruction.length;
        struct path taken = *path;
        taken.at += (uint64_t)instruction.operand;
        switch (instruction.effect) {
        case EFFECT_INVALID:
        case EFFECT_HALT:
            return false;
        case EFFECT_RETURN:
            return !walk->goal;
        case EFFECT_CALL:
            g_array_append_val(walk->after_calls, *path);
            return false;
        case EFFECT_BRANCH:
            g_array_append_val(walk->near, taken);
            break;
        case EFFECT_JUMP:
            if (instruction.destination == DESTINATION_COMPUTED && path->sp < 0)
                walk->at_table_jump = *path;
            // A jump through a linkage table is a tail call, which returns for us.
            if (instruction.destination != DESTINATION_DIRECT)
                return !walk->goal && instruction.destination == DESTINATION_SLOT;
            *path = taken;
            break;
        default:
            if (!track_sp(walk, path, &instruction))
                return false;
        }
    }
    return walk->goal != 0;
}

/* Paths with fewer calls go first: what lies behind a call that never returns is other code. */
static bool search(struct walk *walk, struct path *path)
{
    g_autoptr(GHashTable) seen = walk->seen = address_table_new(nullptr);
    g_autoptr(GArray) near = walk->near = ARRAY_OF(struct path);
    g_autoptr(GArray) after_calls = walk->after_calls = ARRAY_OF(struct path);
    for (guint next_call = 0; !follow(walk, path);) {
        if (near->len > 0) {
            *path = g_array_index(near, struct path, near->len - 1);
            g_array_set_size(near, near->len - 1);
        } else if (next_call < after_calls->len) {
            *path = g_array_index(after_calls, struct path, next_call++);
        } else {
            return false;
        }
    }
    return true;
}

static struct frame_rule *rule_new(unsigned base, int64_t offset, int64_t fp_offset)
{
    struct frame_rule rule = frame_rule_plain(base, offset, fp_offset);
    return offset < WORD ? nullptr : g_memdup2(&rule, sizeof rule);
}

struct frame_rule *code_rule_from_entry(struct memory *code, remote_addr function, remote_addr pc,
                                        bool *varies)
{
    struct walk walk = {.code = code, .goal = pc};
    struct path path = {.at = function, .base = REGISTER_SP};
    bool reached = search(&walk, &path);
    *varies = walk.varies;
    if (!reached && !walk.at_table_jump.at)
        return nullptr;
    // The cases of a switch cannot be followed, and they start with the sp of its jump.
    if (!reached)
        path = walk.at_table_jump;
    return rule_new(REGISTER_SP, WORD - path.sp, path.fp_in_slot ? path.fp_slot - WORD : 0);
}

struct frame_rule *code_rule_from_return(struct memory *code, remote_addr pc)
{
    struct walk walk = {.code = code};
    struct path path = {.at = pc, .base = REGISTER_SP};
    if (!search(&walk, &path))
        return nullptr;
    int64_t size = path.sp + WORD;
    return rule_new(path.base, size, path.fp_in_slot ? path.fp_slot - size : 0);
}

static remote_addr destination_of(struct memory *code, remote_addr end,
                                  const struct instruction *transfer)
{
    remote_addr place = end + (uint64_t)transfer->operand;
    if (transfer->destination == DESTINATION_COMPUTED)
        return UNKNOWN_CALLEE;
    return transfer->destination == DESTINATION_SLOT ? memory_word(code, place) : place;
}

static remote_addr through_linkage_table(struct memory *code, remote_addr callee)
{
    remote_addr at = callee;
    for (int i = 0; i < 2; i++) { // the jump may follow an endbr64
        struct instruction instruction = decode_at(code, at);
        at += instruction.length;
        if (instruction.effect == EFFECT_JUMP && instruction.destination == DESTINATION_SLOT)
            return destination_of(code, at, &instruction);
        if (instruction.effect == EFFECT_INVALID)
            return i == 0 ? 0 : callee;
        if (instruction.effect != EFFECT_NONE)
            break;
    }
    return callee;
}

remote_addr code_callee_before(struct memory *code, remote_addr address)
{
    remote_addr found = 0;
    for (unsigned length = 2; length <= MAX_CALL_BYTES; length++) {
        struct instruction call = decode_at(code, address - length);
        if (call.effect != EFFECT_CALL || call.length != length)
            continue;
        remote_addr callee = destination_of(code, address, &call);
        remote_addr known = callee == UNKNOWN_CALLEE ? 0 : through_linkage_table(code, callee);
        if (known)
            return known;
        found = callee == UNKNOWN_CALLEE ? callee : found;
    }
    return found;
}

bool code_is_in_working_loop(struct memory *code, remote_addr pc)
{
    struct place {
        remote_addr at;
        bool called;
    };
    g_autoptr(GHashTable) seen = address_table_new(nullptr);
    g_autoptr(GArray) places = ARRAY_OF(struct place);
    g_array_append_vals(places, &(struct place){pc, false}, 1);
    for (guint i = 0; i < MIN(places->len, MAX_INSTRUCTIONS); i++) {
        struct place next = g_array_index(places, struct place, i);
        if (!g_hash_table_add(seen, as_key(next.at * 2 + next.called)))
            continue;
        struct instruction instruction = decode_at(code, next.at);
        enum effect effect = instruction.effect;
        next.at += instruction.length;
        if (effect == EFFECT_CALL && next.at == pc && next.called)
            return true;
        next.called |= effect == EFFECT_CALL && next.at != pc;
        struct place taken = {next.at + (uint64_t)instruction.operand, next.called};
        if (effect == EFFECT_BRANCH ||
            (effect == EFFECT_JUMP && instruction.destination == DESTINATION_DIRECT))
            g_array_append_val(places, taken);
        if (effect != EFFECT_JUMP && effect != EFFECT_RETURN && effect != EFFECT_INVALID &&
            effect != EFFECT_HALT)
            g_array_append_val(places, next);
    }
    return false;
}

bool code_ends_thread(struct memory *code, remote_addr pc)
{
    enum effect before = EFFECT_NONE;
    for (int i = 0; i < MAX_EXIT_INSTRUCTIONS; i++) {
        struct instruction instruction = decode_at(code, pc);
        if (before == EFFECT_SYSCALL)
            return instruction.effect == EFFECT_HALT;
        if (instruction.effect != EFFECT_NONE && instruction.effect != EFFECT_SYSCALL)
            break;
        before = instruction.effect;
        pc += instruction.length;
    }
    return false;
}

bool code_ends_signal(struct memory *code, remote_addr pc)
{
    // mov $SYS_rt_sigreturn,%rax; syscall. Debuggers look for these bytes, so every libc has them.
    static const uint8_t expected[] = {0x48, 0xc7, 0xc0, 0x0f, 0, 0, 0, 0x0f, 0x05};
    uint8_t found[sizeof expected];
    return memory_read(code, pc, found, sizeof found) && memcmp(found, expected, sizeof found) == 0;
}

#include "symbols/unwind.h"

#include <string.h>

#include "base/limits.h"
#include "symbols/code_walk.h"

enum {
    WORD = 8,
    STACK_ALIGNMENT = 16,
    WINDOW_PAGES = 4,
    MAX_FAILED_GUESSES = 64,
    MAX_NESTED_GUESSES = 1024,
    MAX_SCAN_BYTES = 256 << 10,
    MAX_STARTUP_FRAME_BYTES = 64,
};

struct walk {
    struct code_map *map;
    const struct capture *capture;
    struct unwinding *out;
    struct word_reader stack;
    unsigned failed_guesses;
    unsigned nested_guesses;
    remote_addr page_addresses[WINDOW_PAGES];
    uint8_t pages[WINDOW_PAGES][PAGE_BYTES];
};

/* A page at a time and only on demand: the page above a stack may be shared memory. */
static bool read_word(void *context, remote_addr address, uint64_t *word)
{
    struct walk *walk = context;
    const struct capture *capture = walk->capture;
    if (capture->stack_length >= WORD && address - capture->sp <= capture->stack_length - WORD) {
        memcpy(word, capture->stack + (address - capture->sp), WORD);
        return true;
    }
    walk->out->inferred |= walk->out->moving;
    remote_addr page = address - address % PAGE_BYTES;
    size_t slot = page / PAGE_BYTES % WINDOW_PAGES;
    if (!page || address % WORD != 0)
        return false;
    if (walk->page_addresses[slot] != page) {
        bool read = target_read(code_map_target(walk->map), page, walk->pages[slot], PAGE_BYTES);
        walk->page_addresses[slot] = read ? page : 0;
        if (!read)
            return false;
    }
    memcpy(word, walk->pages[slot] + (address - page), WORD);
    return true;
}

static bool ends_well(enum unwind_end end)
{
    return end == UNWIND_OUTERMOST || end == UNWIND_GENERATED || end == UNWIND_TOO_DEEP;
}

// NOLINTBEGIN(misc-no-recursion): a guess is tested by unwinding on, within MAX_NESTED_GUESSES

static enum unwind_end follow(struct walk *walk, struct registers frame, bool after_call);

/* Unwinds on by @rule if that gives a return from @callee, or from any call if that is 0. */
static bool try_rule(struct walk *walk, const struct frame_rule *rule,
                     const struct registers *frame, remote_addr callee)
{
    struct registers caller;
    if (!rule || walk->failed_guesses >= MAX_FAILED_GUESSES ||
        frame_rule_apply(rule, frame, &walk->stack, &caller) != STEP_DONE ||
        caller.value[REGISTER_SP] <= frame->value[REGISTER_SP])
        return false;
    remote_addr pc = caller.value[REGISTER_PC];
    if (!code_map_module_at(walk->map, pc) && code_map_is_file(walk->map, pc))
        return false;
    remote_addr called = code_map_callee_before(walk->map, pc);
    if (!called || (callee && called != callee))
        return false;
    guint sure_frames = walk->out->frames->len;
    walk->nested_guesses++;
    walk->out->end =
        walk->nested_guesses > MAX_NESTED_GUESSES ? UNWIND_TOO_DEEP : follow(walk, caller, true);
    walk->nested_guesses--;
    if (ends_well(walk->out->end))
        return true;
    walk->failed_guesses++;
    g_array_set_size(walk->out->frames, sure_frames);
    return false;
}

/*
 * For a frame whose size varies, as with alloca. Old frames lie all over a stack, so only a return
 * from a call to this very function will do.
 */
static bool scan_for_frame_pointer(struct walk *walk, const struct site *site,
                                   struct registers frame)
{
    remote_addr sp = frame.value[REGISTER_SP];
    frame.known |= 1 << REGISTER_FP;
    uint64_t word = 0;
    for (remote_addr fp = sp + -sp % STACK_ALIGNMENT; fp - sp < MAX_SCAN_BYTES;
         fp += STACK_ALIGNMENT) {
        if ((fp % PAGE_BYTES == 0 && code_map_is_file(walk->map, fp)) ||
            !read_word(walk, fp + WORD, &word))
            break;
        frame.value[REGISTER_FP] = fp;
        if (code_map_module_at(walk->map, word) &&
            try_rule(walk, site->rule, &frame, site->function))
            return true;
    }
    return false;
}

/* For the small functions, without CFI or a return, that musl starts threads and programs with. */
static bool scan_for_startup(struct walk *walk, const struct registers *frame)
{
    for (int64_t size = WORD; size <= MAX_STARTUP_FRAME_BYTES; size += WORD) {
        uint64_t word = 0;
        struct frame_rule rule = frame_rule_plain(REGISTER_SP, size, 0);
        if (read_word(walk, frame->value[REGISTER_SP] + (uint64_t)size - WORD, &word) &&
            code_map_module_at(walk->map, word) && code_map_site(walk->map, word, true)->outermost)
            return try_rule(walk, &rule, frame, 0);
    }
    return false;
}

static bool follow_frame_pointer(struct walk *walk, const struct registers *frame)
{
    struct frame_rule rule = frame_rule_plain(REGISTER_FP, 2 * (int64_t)WORD, -2 * (int64_t)WORD);
    return frame->value[REGISTER_FP] - frame->value[REGISTER_SP] < MAX_SCAN_BYTES &&
           try_rule(walk, &rule, frame, 0);
}

static bool guess(struct walk *walk, struct site *site, const struct registers *frame)
{
    site_study(walk->map, site);
    // A frame of fixed size may have been reached through a pointer or a tail call.
    remote_addr callee = site->size_varies ? site->function : 0;
    // The cold part of a function has a start of its own, where its frame exists already.
    const struct frame_rule *from_entry = site->rule_from_entry;
    if (from_entry && site->rule && from_entry->address.offset == WORD)
        from_entry = nullptr;
    if (try_rule(walk, from_entry, frame, callee) ||
        try_rule(walk, site->rule_from_return, frame, callee))
        return true;
    if (site->rule)
        return site->function && scan_for_frame_pointer(walk, site, *frame);
    return (site->module && scan_for_startup(walk, frame)) || follow_frame_pointer(walk, frame);
}

static enum unwind_end follow(struct walk *walk, struct registers frame, bool after_call)
{
    while (walk->out->frames->len < MAX_STACK_DEPTH) {
        struct site *site = code_map_site(walk->map, frame.value[REGISTER_PC], after_call);
        if (!site->module && after_call && !code_map_callee_before(walk->map, site->pc))
            return UNWIND_UNREADABLE;
        if (!site->module && walk->out->stop_at_generated)
            return UNWIND_GENERATED;
        struct unwound_frame found = {site, frame.value[REGISTER_SP]};
        g_array_append_val(walk->out->frames, found);
        if (site->outermost)
            return UNWIND_OUTERMOST;
        if (!site->rule && site->module && !module_has_file(site->module))
            return UNWIND_FILE_MISSING;

        struct registers caller;
        enum step step = site->rule ? frame_rule_apply(site->rule, &frame, &walk->stack, &caller)
                                    : STEP_NEEDS_REGISTER;
        if (step == STEP_NEEDS_REGISTER) {
            bool guessed = guess(walk, site, &frame);
            walk->out->inferred |= guessed;
            return guessed ? walk->out->end : UNWIND_NO_RULE;
        }
        // Only a signal handler may run on another stack than its caller.
        if (step != STEP_DONE ||
            (!site->rule->signal && caller.value[REGISTER_SP] < found.sp + after_call))
            return UNWIND_UNREADABLE;
        frame = caller;
        after_call = !site->rule->signal;
    }
    return UNWIND_TOO_DEEP;
}

// NOLINTEND(misc-no-recursion)

void unwind(struct code_map *map, const struct capture *capture, struct unwinding *unwinding)
{
    struct walk walk;
    memset(&walk, 0, offsetof(struct walk, pages));
    walk.map = map;
    walk.capture = capture;
    walk.out = unwinding;
    walk.stack = (struct word_reader){read_word, &walk};
    struct registers frame = {.known = capture->known};
    memcpy(frame.value, capture->registers, sizeof frame.value);
    g_array_set_size(unwinding->frames, 0);
    unwinding->inferred = false;
    unwinding->end = follow(&walk, frame, false);
}

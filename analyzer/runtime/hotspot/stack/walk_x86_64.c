#include "runtime/hotspot/stack/walk.h"

#include <string.h>

#include "base/limits.h"

enum {
    /* Words from an interpreted frame's frame pointer. */
    SLOT_RETURN = 1,
    SLOT_CALLER_SP = -1,
    SLOT_METHOD = -3,
    SLOT_LOCALS = -7,
    SLOT_BYTECODE = -8,
    SLOT_MONITORS = -9,

    ANCHOR_WORDS = 3,
    RBP_NUMBER = 10,
    PENDING_FRAMES = 64,
    MAX_MONITORS = 256,
    MAX_SCANNED_WORDS = 96,
    /* A ContinuationEntry and the frames' stack arguments lie above the return barrier. */
    MIN_ENTRY_WORDS = 8,
    MAX_ENTRY_WORDS = 320,
};

struct registers {
    remote_addr pc;
    remote_addr sp;
    remote_addr own_sp; /* before a callee extended the frame */
    remote_addr fp;
    remote_addr link;
};

struct walker {
    struct walk *walk;
    const struct vm *vm;
    struct registers at;
    struct activation *pending; /* growing the array for each frame would cost more than the walk */
    unsigned pending_count;
    bool in_chunk;
    bool inexact;
    remote_addr bytecode; /* a register that may be ahead of the innermost frame's slot */
};

enum step {
    STEP_ON,
    STEP_BOTTOM,
    STEP_LOST,
};

static remote_addr words_from(remote_addr address, int64_t words)
{
    return address + (uint64_t)words * WORD_BYTES;
}

/* JDK 8's frames have no slot for the method's mirror, which comes before these. */
static remote_addr late_slot(const struct vm *vm, remote_addr fp, int slot)
{
    return words_from(fp, slot + vm->only_code_heap.present);
}

/* Newer JDKs keep a count of words from the frame pointer in place of an address. */
static remote_addr absolute(remote_addr fp, uint64_t stored)
{
    bool is_count = (int64_t)stored > -MAX_STACK_BYTES && (int64_t)stored < MAX_STACK_BYTES;
    return is_count ? words_from(fp, (int64_t)stored) : stored;
}

static inline uint64_t word_at(const struct walk *walk, remote_addr address)
{
    struct cursor copy = {.bytes = walk->bytes, .length = walk->length};
    return cursor_uint_at(&copy, address - walk->start, WORD_BYTES);
}

[[gnu::always_inline]] static inline struct registers returning_to(const struct walk *walk,
                                                                   remote_addr sp)
{
    remote_addr link = words_from(sp, -2);
    return (struct registers){word_at(walk, words_from(sp, -1)), sp, sp, word_at(walk, link), link};
}

static void flush(struct walker *walker)
{
    g_array_append_vals(walker->walk->frames, walker->pending, walker->pending_count);
    walker->pending_count = 0;
}

/* The position in walk->frames that the next frame will have. */
static unsigned next_position(const struct walker *walker)
{
    return walker->walk->frames->len + walker->pending_count;
}

static void record(struct walker *walker, const struct site *site, remote_addr base)
{
    if (walker->pending_count == PENDING_FRAMES)
        flush(walker);
    walker->pending[walker->pending_count++] =
        (struct activation){site, base, walker->at.link, walker->walk->compressed};
}

static struct registers registers_of(const struct walk *walk, struct anchor anchor)
{
    remote_addr pc = anchor.pc ? anchor.pc : word_at(walk, words_from(anchor.sp, -1));
    return (struct registers){pc, anchor.sp, anchor.sp, anchor.fp, 0};
}

static enum step step_to_anchor(struct walker *walker, remote_addr address)
{
    struct walk *walk = walker->walk;
    const struct vm *vm = walker->vm;
    walk->reach = words_from(address, ANCHOR_WORDS);
    if (address <= walker->at.sp || walk->reach - walk->start > walk->length)
        return STEP_LOST;
    struct anchor anchor = {word_at(walk, address + vm->anchor_sp.at),
                            word_at(walk, address + vm->anchor_pc.at),
                            word_at(walk, address + vm->anchor_fp.at)};
    walker->at = registers_of(walk, anchor);
    if (anchor.sp && !walk->native_caller)
        walk->native_caller = next_position(walker);
    return anchor.sp ? STEP_ON : STEP_BOTTOM;
}

static const struct site *interpreted_site(const struct walker *walker, remote_addr fp)
{
    const struct walk *walk = walker->walk;
    return code_interpreted_site(walk->code, word_at(walk, words_from(fp, SLOT_METHOD)),
                                 word_at(walk, late_slot(walker->vm, fp, SLOT_BYTECODE)));
}

static enum step step_interpreted(struct walker *walker)
{
    const struct walk *walk = walker->walk;
    remote_addr fp = walker->in_chunk ? absolute(walker->at.link, walker->at.fp) : walker->at.fp;
    const struct site *site = fp > walker->at.sp ? interpreted_site(walker, fp) : nullptr;
    if (!site)
        return STEP_LOST;
    const struct method *method = site->scopes[0].method;
    if (walker->bytecode - method->code < method->code_size)
        site = code_interpreted_site(walk->code, method->address, walker->bytecode);
    record(walker, site, fp);
    remote_addr locals = absolute(fp, word_at(walk, late_slot(walker->vm, fp, SLOT_LOCALS)));
    if (walker->in_chunk && words_from(locals, 1) >= walk->start + walk->length)
        return STEP_BOTTOM;
    walker->at = returning_to(walk, words_from(fp, SLOT_RETURN + 1));
    walker->at.own_sp = absolute(fp, word_at(walk, words_from(fp, SLOT_CALLER_SP)));
    return STEP_ON;
}

static void start_carrier(const struct walker *walker, bool partly_frozen)
{
    struct walk *walk = walker->walk;
    if (walk->mounted)
        return;
    walk->mounted = true;
    walk->partly_frozen = partly_frozen;
    walk->carrier_frame = next_position(walker);
}

/* Few JDKs export where the continuation was entered, so look for the frame that entered it. */
static enum step step_over_barrier(struct walker *walker)
{
    struct walk *walk = walker->walk;
    for (int words = MIN_ENTRY_WORDS; words < MAX_ENTRY_WORDS; words++) {
        struct registers at = returning_to(walk, words_from(walker->at.sp, words));
        const struct site *site = code_is_interpreter(walk->code, at.pc)
                                      ? interpreted_site(walker, at.fp)
                                      : code_site(walk->code, at.pc, true);
        if (site && site->kind == SITE_DEOPTIMISED)
            site = code_site(walk->code, word_at(walk, at.sp + (uint64_t)site->data_offset), true);
        if (site && site->count &&
            strcmp(site->scopes[0].frame->function, "jdk.internal.vm.Continuation.run") == 0) {
            start_carrier(walker, true);
            walker->at = at;
            return STEP_ON;
        }
    }
    return STEP_LOST;
}

static enum step step_compiled(struct walker *walker)
{
    struct walk *walk = walker->walk;
    remote_addr sp = walker->at.own_sp;
    const struct site *site = code_site(walk->code, walker->at.pc, !walker->inexact);
    if (site->kind == SITE_DEOPTIMISED)
        site = code_site(walk->code, word_at(walk, sp + (uint64_t)site->data_offset), true);
    if (site->kind == SITE_UPCALL)
        return step_to_anchor(walker, sp + (uint64_t)site->data_offset);
    if (site->kind == SITE_RETURN_BARRIER)
        return walker->in_chunk ? STEP_BOTTOM : step_over_barrier(walker);
    if ((site->kind != SITE_COMPILED && site->kind != SITE_STUB) || site->in_prologue)
        return STEP_LOST;
    if (site->enters_continuation)
        start_carrier(walker, false);
    else if (site->kind == SITE_COMPILED)
        record(walker, site, sp);
    walker->at = returning_to(walk, sp + site->frame_bytes);
    return STEP_ON;
}

static enum step step(struct walker *walker)
{
    const struct walk *walk = walker->walk;
    if (walker->in_chunk && words_from(walker->at.sp, 2) >= walk->start + walk->length)
        return STEP_BOTTOM;
    if (code_is_interpreter(walk->code, walker->at.pc))
        return step_interpreted(walker);
    if (!code_is_entry(walk->code, walker->at.pc))
        return step_compiled(walker);
    remote_addr wrapper = word_at(walk, words_from(walker->at.fp, walker->vm->wrapper_slot));
    return step_to_anchor(walker, wrapper + walker->vm->wrapper_anchor.at);
}

static enum stack_end step_to_end(struct walker *walker)
{
    for (unsigned first = next_position(walker); next_position(walker) - first < MAX_STACK_DEPTH;) {
        remote_addr sp = walker->at.sp;
        enum step result = step(walker);
        if (result == STEP_BOTTOM)
            return STACK_COMPLETE;
        if (result == STEP_LOST || walker->at.sp <= sp)
            return STACK_BROKEN;
        walker->inexact = false;
        walker->bytecode = 0;
    }
    return STACK_TOO_DEEP;
}

static enum stack_end run(struct walker walker)
{
    struct walk *walk = walker.walk;
    struct activation pending[PENDING_FRAMES];
    walker.vm = code_vm(walk->code);
    walker.pending = pending;
    walk->mounted = walk->partly_frozen = false;
    walk->native_caller = 0;
    enum stack_end end = step_to_end(&walker);
    flush(&walker);
    return end;
}

enum stack_end walk_from_anchor(struct walk *walk, struct anchor anchor)
{
    return run((struct walker){.walk = walk, .at = registers_of(walk, anchor)});
}

enum stack_end walk_chunk(struct walk *walk, remote_addr sp, remote_addr pc)
{
    struct registers at = returning_to(walk, sp);
    at.pc = pc ? pc : at.pc;
    return run((struct walker){.walk = walk, .at = at, .in_chunk = true});
}

/* Keeps a walk only if it reaches the bottom: anything else was a wrong guess. */
static enum stack_end guess(struct walk *walk, struct registers at, remote_addr bytecode)
{
    unsigned kept = walk->frames->len;
    enum stack_end end =
        run((struct walker){.walk = walk, .at = at, .inexact = true, .bytecode = bytecode});
    if (end == STACK_BROKEN || walk->frames->len == kept) {
        g_array_set_size(walk->frames, kept);
        return STACK_BROKEN;
    }
    return end;
}

enum stack_end walk_from_capture(struct walk *walk, const struct capture *capture)
{
    struct registers at = {capture->pc, capture->sp, capture->sp, capture->fp, 0};
    enum stack_end end = guess(walk, at, capture->r13);
    if (end != STACK_BROKEN)
        return end;
    // It is in a prologue, a stub or a leaf call: try each word near the top as a return address.
    struct activation top = {.site = code_site(walk->code, capture->pc, false)};
    if (top.site->kind == SITE_COMPILED && !top.site->enters_continuation)
        g_array_append_val(walk->frames, top);
    for (int words = 1; end == STACK_BROKEN && words <= MAX_SCANNED_WORDS; words++) {
        at = returning_to(walk, words_from(capture->sp, words));
        end = guess(walk, at, 0);
        at.fp = capture->fp;
        if (end == STACK_BROKEN)
            end = guess(walk, at, 0);
    }
    return end;
}

remote_addr interpreted_locals(const struct vm *vm, struct memory *memory,
                               const struct activation *frame)
{
    if (memory_word(memory, words_from(frame->base, SLOT_METHOD)) !=
        frame->site->scopes[0].method->address)
        return 0;
    return absolute(frame->base, memory_word(memory, late_slot(vm, frame->base, SLOT_LOCALS)));
}

bool interpreted_holds_monitor(const struct vm *vm, struct memory *memory,
                               const struct activation *frame)
{
    remote_addr end = late_slot(vm, frame->base, SLOT_MONITORS);
    remote_addr monitor = absolute(frame->base, memory_word(memory, end));
    for (unsigned i = 0; monitor < end && i < MAX_MONITORS; i++, monitor = words_from(monitor, 2))
        if (memory_word(memory, words_from(monitor, 1)))
            return true;
    return false;
}

bool compiled_is_current(struct code *code, struct memory *memory, const struct activation *frame)
{
    if (!frame->link)
        return false;
    const struct site *site =
        code_site(code, memory_word(memory, words_from(frame->link, 1)), true);
    return site == frame->site || site->kind == SITE_DEOPTIMISED;
}

remote_addr compiled_register(const struct activation *frame, uint32_t number)
{
    // No other register lives across a call.
    return number == RBP_NUMBER ? frame->link : 0;
}

#include "runtime/hotspot/stack/vm_threads.h"

#include <string.h>

#include "base/clock.h"
#include "base/each.h"
#include "base/limits.h"
#include "target/running.h"

enum {
    BATCH_THREADS = 128,
    BATCH_BYTES = 120 << 10,
    MAX_SPAN_BYTES = 16384,
    ROUNDS = 4,
    STALE_STACK_MS = 30,
};

/* The part of a JavaThread that one read takes. */
struct span {
    uint64_t start;
    uint64_t end;
};

struct reader {
    struct vm_threads *list;
    struct code *code;
    const struct vm *vm;
    struct span header;
    struct span position; /* the anchor and the state */
    uint8_t *headers;
    GByteArray *copies;
    GHashTable *before; /* struct vm_thread, by address; nullptr after the first round */
    GArray *running;    /* struct running_thread */
    bool last_round;
    bool digests;

    /* Half of a usual stack lies above its first Java frame. The first round leaves that out. */
    bool trims;
    size_t least_slack; /* of the stacks so far; or 0 */
};

static void cover(struct span *span, uint64_t offset)
{
    span->start = MIN(span->start, offset);
    span->end = MAX(span->end, offset + WORD_BYTES);
}

static size_t span_bytes(struct span span)
{
    return MIN(span.end - span.start, MAX_SPAN_BYTES);
}

static void measure_spans(struct reader *reader)
{
    const struct vm *vm = reader->vm;
    reader->position = (struct span){UINT64_MAX, 0};
    cover(&reader->position, vm->anchor.at + vm->anchor_sp.at);
    cover(&reader->position, vm->anchor.at + vm->anchor_pc.at);
    cover(&reader->position, vm->anchor.at + vm->anchor_fp.at);
    cover(&reader->position, vm->thread_state.at);
    reader->header = reader->position;
    const struct vm_field others[] = {vm->os_thread,       vm->stack_base,      vm->stack_size,
                                      vm->pending_monitor, vm->waiting_monitor, vm->thread_object};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        cover(&reader->header, others[i].at);
}

static void add_thread(struct vm_threads *list, remote_addr address)
{
    struct vm_thread thread = {.address = address, .end = STACK_NOT_SAMPLED};
    g_array_append_val(list->threads, thread);
}

/* A thread that starts or ends replaces the list, and frees the old one. */
static bool list_from_array(struct vm_threads *list, const struct vm *vm)
{
    remote_addr array = vm_static(vm, vm->thread_list);
    uint64_t count = MIN(vm_read(vm, array, vm->list_length), MAX_PLATFORM_THREADS);
    g_autofree remote_addr *addresses = g_new(remote_addr, count);
    remote_addr array_now = 0;
    struct read_request requests[] = {
        {vm_read(vm, array, vm->list_threads), addresses, count * WORD_BYTES, false},
        {vm->thread_list.at, &array_now, sizeof array_now, false},
    };
    target_read_batch(vm->target, requests, G_N_ELEMENTS(requests));
    for (uint64_t i = 0; requests[0].done && i < count; i++)
        add_thread(list, addresses[i]);
    return requests[0].done && array_now == array;
}

static bool list_from_links(struct vm_threads *list, const struct vm *vm)
{
    g_autoptr(GHashTable) seen = address_table_new(nullptr);
    g_autoptr(GArray) newest_first = ARRAY_OF(remote_addr);
    remote_addr address = vm_static(vm, vm->first_thread);
    while (address && newest_first->len < MAX_PLATFORM_THREADS &&
           g_hash_table_add(seen, as_key(address))) {
        g_array_append_val(newest_first, address);
        if (!target_read(vm->target, address + vm->next_thread.at, &address, sizeof address))
            break;
    }
    for (guint i = newest_first->len; i-- > 0;)
        add_thread(list, g_array_index(newest_first, remote_addr, i));
    // A link out of a thread that has just ended can cut the list short.
    return !address && newest_first->len >= vm_static(vm, vm->thread_count);
}

static void list_threads(struct vm_threads *list, const struct vm *vm)
{
    for (unsigned round = 0; round < 2 * ROUNDS; round++) {
        g_array_set_size(list->threads, 0);
        if (vm->thread_list.present ? list_from_array(list, vm) : list_from_links(list, vm))
            return;
        memory_forget(vm->memory);
    }
}

static uint64_t member(const uint8_t *bytes, struct span span, uint64_t base, struct vm_field field)
{
    struct cursor copy = {.bytes = bytes, .length = span_bytes(span)};
    return cursor_uint_at(&copy, base + field.at - span.start, field.width);
}

static void parse_position(const struct vm *vm, const uint8_t *bytes, struct span span,
                           struct vm_thread *thread)
{
    thread->state = (int64_t)member(bytes, span, 0, vm->thread_state);
    thread->anchor = (struct anchor){member(bytes, span, vm->anchor.at, vm->anchor_sp),
                                     member(bytes, span, vm->anchor.at, vm->anchor_pc),
                                     member(bytes, span, vm->anchor.at, vm->anchor_fp)};
}

static bool stand_alike(const struct vm_thread *one, const struct vm_thread *other)
{
    return one->state == other->state &&
           memcmp(&one->anchor, &other->anchor, sizeof one->anchor) == 0;
}

static void recall(const struct reader *reader, struct vm_thread *thread)
{
    const struct vm_thread *before =
        reader->before ? g_hash_table_lookup(reader->before, as_key(thread->address)) : nullptr;
    thread->unchanged =
        before && before->os_thread == thread->os_thread && stand_alike(before, thread);
    thread->digest = thread->unchanged ? before->digest : 0;
    if (!thread->unchanged)
        return;
    thread->digested_bytes = before->digested_bytes;
    thread->own_tid = before->own_tid;
    thread->id = before->id;
}

static void read_headers(struct reader *reader, struct vm_thread *const *threads, size_t count)
{
    const struct vm *vm = reader->vm;
    struct span span = reader->header;
    struct read_request requests[BATCH_THREADS];
    for (size_t i = 0; i < count; i++)
        requests[i] =
            (struct read_request){threads[i]->address + span.start,
                                  reader->headers + i * span_bytes(span), span_bytes(span), false};
    target_read_batch(vm->target, requests, count);
    for (size_t i = 0; i < count; i++) {
        struct vm_thread *thread = threads[i];
        const uint8_t *bytes = requests[i].buffer;
        thread->gone = thread->settled = !requests[i].done;
        if (thread->gone)
            continue;
        parse_position(vm, bytes, span, thread);
        thread->os_thread = member(bytes, span, 0, vm->os_thread);
        thread->object_slot = vm->handles ? member(bytes, span, 0, vm->thread_object)
                                          : thread->address + vm->thread_object.at;
        thread->stack_base = member(bytes, span, 0, vm->stack_base);
        thread->stack_size = member(bytes, span, 0, vm->stack_size);
        thread->has_monitor = member(bytes, span, 0, vm->pending_monitor) ||
                              member(bytes, span, 0, vm->waiting_monitor);
        recall(reader, thread);
    }
}

static bool is_running(const struct reader *reader, const struct vm_thread *thread)
{
    return thread->state == reader->vm->in_java;
}

static size_t bytes_above(const struct vm_thread *thread, remote_addr sp)
{
    uint64_t used = thread->stack_base - sp;
    return sp && used <= thread->stack_size ? MIN(used, MAX_STACK_BYTES) : 0;
}

static size_t bytes_to_copy(const struct reader *reader, const struct vm_thread *thread)
{
    if (thread->unchanged)
        return thread->digested_bytes;
    size_t bytes = bytes_above(thread, thread->anchor.sp);
    if (reader->trims && bytes > reader->least_slack)
        bytes -= reader->least_slack;
    return bytes && !thread->gone && !is_running(reader, thread) ? bytes + WALK_MARGIN : 0;
}

/* Takes the frames from @first on as the thread's stack, or drops them if they are no good. */
static void settle(struct vm_thread *thread, const struct walk *walk, unsigned first,
                   enum stack_end end, bool keep_broken)
{
    if (end == STACK_BROKEN && !keep_broken) {
        g_array_set_size(walk->frames, first);
        return;
    }
    thread->settled = true;
    thread->end = end;
    thread->first_frame = first;
    thread->carrier_frame = walk->mounted ? walk->carrier_frame : first;
    thread->native_caller = walk->native_caller;
    thread->end_frame = walk->frames->len;
    thread->mounted = walk->mounted;
    thread->partly_frozen = walk->partly_frozen;
}

static uint64_t digest_of(const uint8_t *bytes, size_t length)
{
    uint64_t lanes[4] = {};
    for (size_t at = 0; at + WORD_BYTES <= length; at += WORD_BYTES) {
        uint64_t word = 0;
        memcpy(&word, bytes + at, WORD_BYTES);
        lanes[at / WORD_BYTES % 4] = hash_mix(lanes[at / WORD_BYTES % 4], word);
    }
    return hash_mix(hash_mix(hash_pair(lanes[0], lanes[1]), lanes[2]), lanes[3]) | 1;
}

/* Whether the copy is of one moment. */
static bool held_still(const struct reader *reader, const struct vm_thread *thread,
                       const struct read_request *copy, const struct read_request *position)
{
    if (thread->unchanged)
        return copy->done && digest_of(copy->buffer, copy->length) == thread->digest;
    struct vm_thread after = {};
    parse_position(reader->vm, position->buffer, reader->position, &after);
    return position->done && stand_alike(thread, &after);
}

static void walk_blocked(struct reader *reader, struct vm_thread *thread,
                         const struct read_request *copy, const struct read_request *position)
{
    if (thread->gone || is_running(reader, thread) || !held_still(reader, thread, copy, position))
        return;
    struct walk walk = {reader->code, copy->address, copy->done ? copy->length : 0, copy->buffer,
                        .frames = reader->list->frames};
    unsigned first = walk.frames->len;
    enum stack_end end =
        thread->anchor.sp ? walk_from_anchor(&walk, thread->anchor) : STACK_COMPLETE;
    if (end == STACK_BROKEN && thread->anchor.sp && !copy->done && reader->last_round)
        end = STACK_CUT_OFF;
    settle(thread, &walk, first, end, reader->last_round);
    if (end != STACK_COMPLETE || !walk.reach)
        return;
    size_t slack = thread->stack_base - walk.reach;
    reader->least_slack = MIN(reader->least_slack ?: slack, slack);
    if (!thread->unchanged && reader->digests) {
        thread->digested_bytes = (uint32_t)MIN(walk.reach - walk.start, walk.length);
        thread->digest = digest_of(walk.bytes, thread->digested_bytes);
    }
}

/* Copies stacks, each followed by a second look at where its thread stands. Returns how many. */
static size_t read_stacks(struct reader *reader, struct vm_thread *const *threads, size_t count)
{
    const struct vm *vm = reader->vm;
    size_t position_bytes = span_bytes(reader->position);
    size_t total = 0;
    size_t taken = 0;
    for (; taken < count && total < BATCH_BYTES; taken++)
        total += bytes_to_copy(reader, threads[taken]);
    g_byte_array_set_size(reader->copies, (guint)total);

    struct read_request requests[3 * BATCH_THREADS];
    struct read_request *request = requests;
    uint8_t *copy = reader->copies->data;
    for (size_t i = 0; i < taken; i++) {
        struct vm_thread *thread = threads[i];
        size_t bytes = bytes_to_copy(reader, thread);
        *request++ =
            (struct read_request){thread->os_thread + vm->os_thread_id.at, &thread->own_tid,
                                  thread->unchanged ? 0 : sizeof thread->own_tid, false};
        *request++ = (struct read_request){thread->anchor.sp - WALK_MARGIN, copy, bytes, false};
        *request++ = (struct read_request){thread->address + reader->position.start,
                                           reader->headers + i * position_bytes,
                                           thread->unchanged ? 0 : position_bytes, false};
        copy += bytes;
    }
    target_read_batch(vm->target, requests, 3 * taken);
    for (size_t i = 0; i < taken; i++)
        walk_blocked(reader, threads[i], &requests[3 * i + 1], &requests[3 * i + 2]);
    return taken;
}

static void read_blocked_among(struct reader *reader, const GPtrArray *threads)
{
    for (size_t first = 0; first < threads->len; first += BATCH_THREADS) {
        struct vm_thread *const *batch = (struct vm_thread *const *)threads->pdata + first;
        size_t count = MIN(threads->len - first, BATCH_THREADS);
        read_headers(reader, batch, count);
        for (size_t done = 0; done < count;)
            done += read_stacks(reader, batch + done, count - done);
    }
}

static void read_unsettled(struct reader *reader)
{
    g_autoptr(GPtrArray) threads = g_ptr_array_new();
    FOR_EACH_VALUE (struct vm_thread, thread, reader->list->threads)
        if (!thread->settled)
            g_ptr_array_add(threads, thread);
    read_blocked_among(reader, threads);
}

static void read_newly_blocked(void *context)
{
    struct reader *reader = context;
    g_autoptr(GPtrArray) threads = g_ptr_array_new();
    FOR_EACH_VALUE (struct running_thread, running, reader->running)
        if (!running->settled)
            g_ptr_array_add(threads, running->owner);
    read_blocked_among(reader, threads);
    FOR_EACH_VALUE (struct running_thread, running, reader->running)
        running->settled |= ((struct vm_thread *)running->owner)->settled;
}

static void unwind_capture(void *context, struct running_thread *running,
                           const struct capture *capture)
{
    struct reader *reader = context;
    struct vm_thread *thread = running->owner;
    size_t bytes = bytes_above(thread, capture->sp);
    size_t captured = MIN(bytes, capture->stack_length);
    if (bytes == 0)
        return;
    // What lies beyond the capture is read late, but frames that deep seldom change.
    g_byte_array_set_size(reader->copies, (guint)bytes);
    memcpy(reader->copies->data, capture->stack, captured);
    if (!target_read(reader->vm->target, capture->sp + captured, reader->copies->data + captured,
                     bytes - captured))
        bytes = captured;
    struct walk walk = {reader->code, capture->sp, bytes, reader->copies->data,
                        .frames = reader->list->frames};
    unsigned first = walk.frames->len;
    settle(thread, &walk, first, walk_from_capture(&walk, capture), false);
    running->settled = thread->captured = thread->settled;
}

static void read_running(struct reader *reader, int64_t wait_ns)
{
    g_autoptr(GArray) running = ARRAY_OF(struct running_thread);
    FOR_EACH_VALUE (struct vm_thread, thread, reader->list->threads) {
        if (thread->settled)
            continue;
        struct running_thread entry = {.tid = target_host_tid(reader->vm->target, thread->own_tid),
                                       .stack_end = thread->stack_base,
                                       .owner = thread};
        if (entry.tid > 0)
            g_array_append_val(running, entry);
    }
    reader->running = running;
    reader->last_round = false;
    struct running_reader callbacks = {read_newly_blocked, unwind_capture, reader};
    running_threads_read(reader->vm->target, running, &callbacks, wait_ns);
    reader->running = nullptr;
}

/* The heap is read next, and should find the blocked threads where their stacks say they are. */
static void unsettle_blocked(struct vm_threads *list)
{
    FOR_EACH_VALUE (struct vm_thread, thread, list->threads)
        thread->settled = thread->captured || thread->gone;
}

static GHashTable *index_digested(const GArray *threads)
{
    GHashTable *by_address = address_table_new(nullptr);
    FOR_EACH_VALUE (struct vm_thread, thread, threads)
        if (thread->digest && !thread->captured)
            g_hash_table_insert(by_address, as_key(thread->address), thread);
    return by_address;
}

void vm_threads_read(struct vm_threads *list, const GArray *before, struct code *code,
                     const struct plan *plan)
{
    *list = (struct vm_threads){ARRAY_OF(struct vm_thread),
                                g_array_sized_new(FALSE, TRUE, sizeof(struct activation), 1)};
    struct reader reader = {list, code, code_vm(code), .copies = g_byte_array_new()};
    measure_spans(&reader);
    reader.headers = g_malloc0(BATCH_THREADS * span_bytes(reader.header));
    reader.before = before ? index_digested(before) : nullptr;
    reader.digests = !plan->once;
    list_threads(list, reader.vm);
    for (unsigned round = 1; round <= ROUNDS; round++) {
        reader.trims = round == 1;
        reader.last_round = round == ROUNDS;
        read_unsettled(&reader);
        g_clear_pointer(&reader.before, g_hash_table_unref);
    }
    int64_t start_ns = clock_now_ns();
    read_running(&reader, plan->running_wait_ns);
    if (clock_now_ns() - start_ns > STALE_STACK_MS * NS_PER_MS) {
        unsettle_blocked(list);
        read_unsettled(&reader);
    }
    g_byte_array_unref(reader.copies);
    g_free(reader.headers);
}

void vm_thread_identify(const struct vm *vm, struct vm_thread *thread, uint64_t id)
{
    if (thread->unchanged && (!id || id != thread->id))
        target_read(vm->target, thread->os_thread + vm->os_thread_id.at, &thread->own_tid,
                    sizeof thread->own_tid);
    thread->id = id;
}

void vm_threads_clear(struct vm_threads *list)
{
    g_clear_pointer(&list->threads, g_array_unref);
    g_clear_pointer(&list->frames, g_array_unref);
}

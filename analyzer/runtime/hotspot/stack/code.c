#include "runtime/hotspot/stack/code.h"

#include <string.h>

#include "base/each.h"
#include "base/limits.h"

static constexpr uint64_t INEXACT = UINT64_C(1) << 63;

enum {
    MAX_CODE_HEAPS = 8,
    FREE_SEGMENT = 0xff,
    MAX_SEGMENT_HOPS = 4096,
    MAX_FRAME_WORDS = 1 << 20,
    MAX_BCI = 0xffff,
    RECENT_SITES = 1024,
};

struct code_heap {
    remote_addr low;
    remote_addr high;
    remote_addr segments;
    unsigned shift;
};

struct sites {
    GHashTable *all;
    struct recent_site {
        uint64_t key;
        const struct site *site;
    } recent[RECENT_SITES];
};

struct code {
    const struct vm *vm;
    struct classes *classes;
    remote_addr interpreter;
    uint64_t interpreter_bytes;
    remote_addr entry;
    unsigned heap_count;
    struct code_heap heaps[MAX_CODE_HEAPS];
    GHashTable *methods;
    struct sites compiled;
    struct sites interpreted;
};

/* Where the parts of one compiled method are. */
struct compiled {
    remote_addr start;
    remote_addr positions;
    remote_addr positions_end;
    remote_addr scopes;
    remote_addr metadata;
};

static void add_heap(struct code *code, remote_addr heap)
{
    const struct vm *vm = code->vm;
    code->heaps[code->heap_count++] = (struct code_heap){
        vm_read(vm, heap + vm->code_space.at, vm->space_low),
        vm_read(vm, heap + vm->code_space.at, vm->space_end),
        vm_read(vm, heap + vm->code_segments.at, vm->space_low),
        vm_read(vm, heap, vm->code_segment_shift) % 32,
    };
}

struct code *code_new(const struct vm *vm, struct classes *classes)
{
    struct code *code = g_new0(struct code, 1);
    code->vm = vm;
    code->classes = classes;
    code->interpreter = vm_read(vm, vm_static(vm, vm->interpreter), vm->stubs_start);
    code->interpreter_bytes = vm_read(vm, vm_static(vm, vm->interpreter), vm->stubs_length);
    code->entry = vm_static(vm, vm->call_stub_return);
    code->methods = address_table_new(g_free);
    code->compiled.all = address_table_new(g_free);
    code->interpreted.all = address_table_new(g_free);
    if (vm->only_code_heap.present)
        add_heap(code, vm_static(vm, vm->only_code_heap));
    remote_addr list = vm_static(vm, vm->code_heaps);
    uint64_t count = list ? vm_read(vm, list, vm->growable_length) : 0;
    for (uint64_t i = 0; i < count && code->heap_count < MAX_CODE_HEAPS; i++)
        add_heap(code,
                 memory_word(vm->memory, vm_read(vm, list, vm->growable_data) + i * WORD_BYTES));
    return code;
}

void code_free(struct code *code)
{
    if (!code)
        return;
    g_hash_table_unref(code->interpreted.all);
    g_hash_table_unref(code->compiled.all);
    g_hash_table_unref(code->methods);
    g_free(code);
}

const struct vm *code_vm(const struct code *code)
{
    return code->vm;
}

bool code_is_interpreter(const struct code *code, remote_addr pc)
{
    return pc - code->interpreter < code->interpreter_bytes;
}

bool code_is_entry(const struct code *code, remote_addr pc)
{
    return pc == code->entry;
}

static const struct method *method_at(struct code *code, remote_addr address)
{
    struct method *method = g_hash_table_lookup(code->methods, as_key(address));
    struct method read;
    if (!method && method_read(code->vm, code->classes, address, &read)) {
        method = g_memdup2(&read, sizeof read);
        g_hash_table_insert(code->methods, as_key(address), method);
    }
    return method;
}

static inline const struct site *find_site(struct sites *sites, uint64_t key)
{
    struct recent_site *recent = &sites->recent[hash_mix(0, key) % RECENT_SITES];
    if (recent->key != key || !recent->site)
        *recent = (struct recent_site){key, g_hash_table_lookup(sites->all, as_key(key))};
    return recent->site;
}

static const struct site *keep_site(struct sites *sites, uint64_t key, struct site *site)
{
    g_hash_table_insert(sites->all, as_key(key), site);
    return site;
}

static struct site *site_new(const struct site *head, const struct scope *scopes)
{
    struct site *site = g_malloc(sizeof *head + head->count * sizeof *scopes);
    *site = *head;
    for (unsigned i = 0; i < head->count; i++)
        site->scopes[i] = scopes[i];
    return site;
}

const struct site *code_interpreted_site(struct code *code, remote_addr address,
                                         remote_addr bytecode)
{
    // A pointer into the bytecodes is key enough; JDK 8 turns it into an index during a full GC.
    uint64_t key = bytecode > MAX_BCI ? bytecode : address ^ bytecode << 48;
    const struct site *site = find_site(&code->interpreted, key);
    if (site && site->scopes[0].method->address == address)
        return site;
    const struct method *method = method_at(code, address);
    if (!method)
        return nullptr;
    uint64_t bci = bytecode > MAX_BCI ? bytecode - method->code : bytecode;
    if (bci >= method->code_size) {
        bci = 0;
        key = address;
    }
    site = find_site(&code->interpreted, key);
    if (site)
        return site;
    struct scope scope = {.frame = method_frame(code->vm, method, (int)bci), .method = method};
    return keep_site(&code->interpreted, key,
                     site_new(&(struct site){.kind = SITE_INTERPRETED, .count = 1}, &scope));
}

static const struct code_heap *heap_of(const struct code *code, remote_addr pc)
{
    for (unsigned i = 0; i < code->heap_count; i++)
        if (pc >= code->heaps[i].low && pc < code->heaps[i].high)
            return &code->heaps[i];
    return nullptr;
}

static remote_addr blob_of(const struct vm *vm, const struct code_heap *heap, remote_addr pc)
{
    uint64_t segment = (pc - heap->low) >> heap->shift;
    for (unsigned hops = 0; hops < MAX_SEGMENT_HOPS; hops++) {
        uint8_t back = 0;
        if (!memory_read(vm->memory, heap->segments + segment, &back, 1) || back == FREE_SEGMENT ||
            back > segment)
            break;
        if (back == 0)
            return heap->low + (segment << heap->shift) + (uint64_t)vm->block_bytes;
        segment -= back;
    }
    return 0;
}

/* A part of a blob that some JDKs point at, and others give as an offset from @base. */
static remote_addr part_of(const struct vm *vm, remote_addr blob, struct vm_field pointer,
                           remote_addr base, struct vm_field offset)
{
    return pointer.present ? vm_read(vm, blob, pointer) : base + vm_read(vm, blob, offset);
}

static struct compiled parts_of(const struct vm *vm, remote_addr blob)
{
    bool apart = vm->code_immutable_data.present;
    remote_addr data = apart ? vm_read(vm, blob, vm->code_immutable_data) : blob;
    struct compiled parts = {
        .start = part_of(vm, blob, vm->blob_code_begin, blob, vm->blob_code_offset),
        .positions = data + vm_read(vm, blob, vm->code_pcs_offset),
        .positions_end = blob + vm_read(vm, blob, vm->code_dependencies_offset),
        .scopes = part_of(vm, blob, vm->code_scopes_begin, data, vm->code_scopes_offset),
        .metadata = blob + vm_read(vm, blob, vm->code_metadata_offset),
    };
    if (apart) {
        parts.positions_end = parts.scopes;
        parts.metadata += vm_read(vm, blob, vm->blob_data_offset);
    }
    if (vm->blob_mutable_data.present)
        parts.metadata =
            vm_read(vm, blob, vm->blob_mutable_data) + vm_read(vm, blob, vm->blob_relocation_size);
    return parts;
}

/* The offset of the innermost scope at @pc, or 0. */
static uint64_t find_scope(const struct vm *vm, const struct compiled *parts, remote_addr pc,
                           bool exact)
{
    int64_t wanted = (int64_t)(pc - parts->start);
    uint64_t stride = (uint64_t)MAX(vm->pc_bytes, 1);
    uint64_t count = (uint32_t)(parts->positions_end - parts->positions) / stride;
    uint64_t low = 0;
    for (uint64_t high = count; low < high;) {
        uint64_t middle = (low + high) / 2;
        if ((int32_t)vm_read(vm, parts->positions + middle * stride, vm->pc_offset) < wanted)
            low = middle + 1;
        else
            high = middle;
    }
    remote_addr position = parts->positions + low * stride;
    if (low == count || (exact && (int32_t)vm_read(vm, position, vm->pc_offset) != wanted))
        return 0;
    return vm_read(vm, position, vm->pc_scope);
}

static unsigned read_scopes(struct code *code, const struct compiled *parts, uint64_t offset,
                            struct scope *scopes)
{
    const struct vm *vm = code->vm;
    unsigned count = 0;
    while (offset && count < MAX_INLINE_DEPTH) {
        remote_addr at = parts->scopes + offset;
        offset = vm_varint(vm, &at);
        remote_addr slot = parts->metadata + (vm_varint(vm, &at) - UINT64_C(1)) * WORD_BYTES;
        int bci = (int)(vm_varint(vm, &at) % (MAX_BCI + 2)) - 1;
        uint32_t locals = vm_varint(vm, &at);
        vm_varint(vm, &at);
        bool holds_monitor = vm_varint(vm, &at);
        const struct method *method = method_at(code, memory_word(vm->memory, slot));
        if (!method)
            return 0;
        scopes[count++] = (struct scope){method_frame(vm, method, bci), method,
                                         locals ? parts->scopes + locals : 0, holds_monitor};
    }
    return count;
}

static bool is_deopt_handler(const struct vm *vm, remote_addr blob, remote_addr pc)
{
    return pc == part_of(vm, blob, vm->code_deopt_begin, blob, vm->code_deopt_offset) ||
           pc == part_of(vm, blob, vm->code_deopt_mh_begin, blob, vm->code_deopt_mh_offset);
}

static struct site *compiled_site(struct code *code, struct site *head, remote_addr blob,
                                  remote_addr pc, bool exact)
{
    const struct vm *vm = code->vm;
    if (is_deopt_handler(vm, blob, pc)) {
        head->kind = SITE_DEOPTIMISED;
        head->data_offset = (int32_t)vm_read(vm, blob, vm->code_original_pc);
        return site_new(head, nullptr);
    }
    struct scope scopes[MAX_INLINE_DEPTH];
    struct compiled parts = parts_of(vm, blob);
    const struct method *method = method_at(code, vm_read(vm, blob, vm->code_method));
    if (method && !method->is_native)
        head->count = read_scopes(code, &parts, find_scope(vm, &parts, pc, exact), scopes);
    if (method && head->count == 0 && (method->is_native || !exact))
        scopes[head->count++] = (struct scope){method_frame(vm, method, 0), method, 0, false};
    head->kind = head->count ? SITE_COMPILED : SITE_UNKNOWN;
    head->enters_continuation =
        method && strcmp(method->function, "jdk.internal.vm.Continuation.enterSpecial") == 0;
    head->in_prologue =
        (int64_t)(pc - parts.start) <
        sign_extend(vm_read(vm, blob, vm->blob_frame_complete), vm->blob_frame_complete.width);
    head->constants =
        blob + vm_read(vm, blob,
                       vm->code_oops_offset.present ? vm->code_oops_offset : vm->blob_data_offset);
    return site_new(head, scopes);
}

static struct site *blob_site(struct code *code, remote_addr blob, remote_addr pc, bool exact)
{
    const struct vm *vm = code->vm;
    char name[64];
    memory_string(vm->memory, vm_read(vm, blob, vm->blob_name), name, sizeof name);
    int64_t kind = (int64_t)vm_read(vm, blob, vm->blob_kind);
    uint64_t words = vm_read(vm, blob, vm->blob_frame_words);
    struct site head = {.frame_bytes = words < MAX_FRAME_WORDS ? (uint32_t)words * WORD_BYTES : 0};
    if (kind && vm->nmethod_kind ? kind == vm->nmethod_kind : g_str_has_suffix(name, "nmethod"))
        return compiled_site(code, &head, blob, pc, exact);
    if (kind && kind == vm->upcall_kind && vm->upcall_data.present) {
        head.kind = SITE_UPCALL;
        head.data_offset = (int64_t)(vm_read(vm, blob, vm->upcall_data) + vm->upcall_anchor.at);
    } else if (head.frame_bytes) {
        head.kind = SITE_STUB;
    } else if (strstr(name, "continuation")) {
        head.kind = SITE_RETURN_BARRIER;
    }
    return site_new(&head, nullptr);
}

[[gnu::noinline]] static const struct site *add_site(struct code *code, uint64_t key,
                                                     remote_addr pc, bool exact)
{
    static const struct site unknown = {.kind = SITE_UNKNOWN};
    const struct code_heap *heap = heap_of(code, pc);
    if (!heap)
        return &unknown;
    remote_addr blob = blob_of(code->vm, heap, pc);
    return keep_site(&code->compiled, key,
                     blob ? blob_site(code, blob, pc, exact) : site_new(&unknown, nullptr));
}

const struct site *code_site(struct code *code, remote_addr pc, bool exact)
{
    uint64_t key = exact ? pc : pc | INEXACT;
    return find_site(&code->compiled, key) ?: add_site(code, key, pc, exact);
}

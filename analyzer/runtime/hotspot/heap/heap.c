#include "runtime/hotspot/heap/heap.h"

#include <string.h>

#include "base/clock.h"
#include "base/each.h"
#include "base/limits.h"
#include "base/text.h"
#include "target/tasks.h"

static constexpr int64_t PATIENCE_NS = 1500 * NS_PER_MS;
static constexpr int64_t POLL_NS = 50 * NS_PER_US;

enum {
    HEADER_BYTES = 8,
    MIN_ATTEMPTS = 6,
};

static const char *read_encoding(struct heap *heap)
{
    const struct vm *vm = heap->vm;
    bool compressed = vm_uses(vm, "UseCompressedOops");
    // The option is on its way out, and class pointers are then always compressed.
    bool wide_classes = g_hash_table_contains(vm->options, "UseCompressedClassPointers") &&
                        !vm_uses(vm, "UseCompressedClassPointers");
    heap->reference_bytes = compressed ? 4 : 8;
    heap->oop_base = vm_static(vm, vm->oop_base);
    heap->oop_shift = vm_static(vm, vm->oop_shift) % 32;
    heap->class_base = vm_static(vm, vm->class_base);
    heap->class_shift = vm_static(vm, vm->class_shift) % 32;
    heap->class_bytes = vm_uses(vm, "UseCompactObjectHeaders") ? 0 : wide_classes ? 8 : 4;
    heap->encoding =
        (struct class_encoding){HEADER_BYTES, 0, wide_classes ? UINT64_MAX : UINT32_MAX};
    if (heap->class_bytes == 0)
        heap->encoding =
            (struct class_encoding){0, (unsigned)vm->header_class_shift % 64, UINT64_MAX};
    if ((compressed && !vm->oop_base.present) || (!wide_classes && !vm->class_base.present) ||
        (heap->class_bytes == 0 && !vm->header_class_shift) || !vm->heap_collections.present ||
        !vm->heap_collecting.present ||
        !(vm->class_fields.present || vm->class_field_stream.present))
        return "the layout of this JVM's objects is unknown";
    return nullptr;
}

/*
 * The first watch changes with each collection, and the second is a flag that must be clear.
 * A concurrent collector changes its phase at safepoints, which it need not count as collections.
 */
static void choose_watches(struct heap *heap, const struct counters *counters)
{
    const struct vm *vm = heap->vm;
    remote_addr collector = vm_static(vm, vm->heap);
    heap->watches[0] =
        (struct memory_watch){collector + vm->heap_collections.at, vm->heap_collections.width, 0};
    heap->watches[1] = (struct memory_watch){collector + vm->heap_collecting.at, 1, 0};
    if (heap->forwarding && counters->safepoints)
        heap->watches[0] = (struct memory_watch){counters->safepoints, WORD_BYTES, 0};
    if (heap->forwarding && heap->forwarding->colour)
        heap->watches[1] = (struct memory_watch){heap->forwarding->colour, WORD_BYTES, 0};
}

struct heap *heap_new(const struct vm *vm, struct classes *classes, const struct counters *counters)
{
    struct heap *heap = g_new0(struct heap, 1);
    heap->vm = vm;
    heap->classes = classes;
    heap->empty_name = names_string(vm->names, "");
    heap->memory = memory_new(vm->target);
    heap->unreadable = read_encoding(heap);
    if (!heap->unreadable)
        heap->forwarding = forwarding_new(vm, heap->memory, &heap->unreadable);
    choose_watches(heap, counters);
    return heap;
}

void heap_free(struct heap *heap)
{
    if (!heap)
        return;
    forwarding_free(heap->forwarding);
    memory_free(heap->memory);
    g_free(heap);
}

void heap_expire(struct heap *heap)
{
    heap->watching = false;
}

static bool start_epoch(struct heap *heap, int64_t deadline_ns)
{
    bool has_flag = !heap->forwarding || !heap->forwarding->colour;
    for (bool first = true;; first = false) {
        struct read_request requests[MEMORY_WATCHES];
        for (size_t i = 0; i < MEMORY_WATCHES; i++) {
            struct memory_watch *watch = &heap->watches[i];
            watch->expected = 0;
            requests[i] =
                (struct read_request){watch->address, &watch->expected, watch->length, false};
        }
        target_read_batch(heap->vm->target, requests, MEMORY_WATCHES);
        if (!requests[0].done || !requests[1].done)
            return false;
        if (!has_flag || !heap->watches[1].expected)
            break;
        if (clock_now_ns() >= deadline_ns || (first && process_halted(heap->vm->target)))
            return false;
        clock_sleep_until(clock_now_ns() + POLL_NS);
    }
    memory_watch(heap->memory, heap->watches);
    if (heap->forwarding)
        forwarding_restart(heap->forwarding);
    heap->epoch++;
    heap->last_object = 0;
    heap->last_class = nullptr;
    memset(heap->recent_headers, 0, sizeof heap->recent_headers);
    heap->watching = true;
    return true;
}

bool heap_read_unit(struct heap *heap, void (*unit)(void *context, unsigned attempt), void *context)
{
    int64_t deadline_ns = clock_now_ns() + PATIENCE_NS;
    for (unsigned attempt = 0; attempt < MIN_ATTEMPTS || clock_now_ns() < deadline_ns; attempt++) {
        // Most objects stay where they were, so one batch brings back what took many reads.
        g_autoptr(GArray) pages = attempt ? memory_take_used_pages(heap->memory) : nullptr;
        if (heap->unreadable || (!heap->watching && !start_epoch(heap, deadline_ns)))
            return false;
        if (pages)
            memory_prefetch(heap->memory, pages);
        unit(context, attempt);
        if (!heap_raced(heap) && !(heap->forwarding && forwarding_overtaken(heap->forwarding)))
            return true;
        heap->watching = false;
    }
    return false;
}

void heap_prefetch(struct heap *heap, const oop *objects, size_t count, size_t stride)
{
    g_autoptr(GArray) pages = ARRAY_OF(remote_addr);
    remote_addr last = 0;
    for (size_t i = 0; i < count; i++) {
        remote_addr page = G_STRUCT_MEMBER(oop, objects, i * stride) / PAGE_BYTES * PAGE_BYTES;
        if (page != last)
            g_array_append_val(pages, page);
        last = page;
    }
    memory_prefetch(heap->memory, pages);
}

void heap_prefetch_range(struct heap *heap, remote_addr start, size_t bytes)
{
    g_autoptr(GArray) pages = ARRAY_OF(remote_addr);
    for (remote_addr page = start - start % PAGE_BYTES; page < start + bytes; page += PAGE_BYTES)
        g_array_append_val(pages, page);
    memory_prefetch(heap->memory, pages);
}

static inline oop load(struct heap *heap, remote_addr slot, unsigned width)
{
    uint64_t stored = memory_uint(heap->memory, slot, width);
    if (stored && width < WORD_BYTES)
        stored = heap->oop_base + (stored << heap->oop_shift);
    return stored && heap->forwarding ? forwarding_resolve(heap->forwarding, stored) : stored;
}

oop heap_load_root(struct heap *heap, remote_addr slot, unsigned width)
{
    return load(heap, slot, width);
}

oop heap_load(struct heap *heap, remote_addr slot)
{
    return load(heap, slot, heap->reference_bytes);
}

oop heap_load_vm_field(struct heap *heap, remote_addr field, bool is_handle)
{
    return heap_load_root(heap, is_handle ? memory_word(heap->memory, field) : field, WORD_BYTES);
}

uint64_t heap_class_bits(const struct heap *heap, const struct klass *klass)
{
    if (heap->class_bytes == WORD_BYTES)
        return klass->address;
    return (klass->address - heap->class_base) >> heap->class_shift;
}

static struct klass *class_of_bits(struct heap *heap, uint64_t bits)
{
    bool wide = heap->class_bytes == WORD_BYTES;
    return bits ? classes_at(heap->classes,
                             wide ? bits : heap->class_base + (bits << heap->class_shift))
                : nullptr;
}

[[gnu::noinline]] static struct klass *read_class(struct heap *heap, oop object)
{
    if (!object || object % WORD_BYTES)
        return nullptr;
    uint64_t bits =
        memory_word(heap->memory, object + heap->encoding.offset) >> heap->encoding.shift &
        heap->encoding.mask;
    struct recent_header *recent = &heap->recent_headers[hash_mix(0, bits) % RECENT_HEADERS];
    if (recent->bits != bits || !recent->klass)
        *recent = (struct recent_header){bits, class_of_bits(heap, bits)};
    heap->last_object = object;
    return heap->last_class = recent->klass;
}

/* This and field_of() are most of the time that a million threads take. */
[[gnu::always_inline]] static inline struct klass *class_of(struct heap *heap, oop object)
{
    return object == heap->last_object ? heap->last_class : read_class(heap, object);
}

[[gnu::always_inline]] static inline const struct field *field_of(struct heap *heap, oop object,
                                                                  const char *name)
{
    struct klass *klass = class_of(heap, object);
    if (!klass)
        return nullptr;
    struct recent_field *recent =
        &heap->recent_fields[(from_key(klass) / WORD_BYTES + from_key(name)) % RECENT_FIELDS];
    if (G_UNLIKELY(recent->klass != klass || recent->name != name))
        *recent = (struct recent_field){klass, name, klass_field(heap->classes, klass, name)};
    return recent->field;
}

struct klass *heap_class(struct heap *heap, oop object)
{
    return class_of(heap, object);
}

const char *heap_type(struct heap *heap, oop object)
{
    const struct klass *klass = heap_class(heap, object);
    return klass ? klass->type : nullptr;
}

bool heap_is(struct heap *heap, oop object, enum trait trait)
{
    const struct klass *klass = heap_class(heap, object);
    return klass && klass->traits & TRAIT(trait);
}

uint64_t heap_size(struct heap *heap, oop object)
{
    const struct klass *klass = heap_class(heap, object);
    if (!klass)
        return 0;
    uint64_t bytes = klass->bytes + ((uint64_t)heap_length(heap, object) << klass->element_shift);
    return (bytes + WORD_BYTES - 1) / WORD_BYTES * WORD_BYTES;
}

const struct field *heap_field(struct heap *heap, oop object, const char *name)
{
    return field_of(heap, object, name);
}

oop heap_ref(struct heap *heap, oop object, const char *name)
{
    const struct field *field = field_of(heap, object, name);
    return field && field->width == 0 ? load(heap, object + field->offset, heap->reference_bytes)
                                      : 0;
}

int64_t heap_primitive(struct heap *heap, oop object, const struct field *field)
{
    uint64_t value = memory_uint(heap->memory, object + field->offset, field->width);
    return field->type == 'C' ? (int64_t)value : sign_extend(value, field->width);
}

int64_t heap_int(struct heap *heap, oop object, const char *name, int64_t otherwise)
{
    const struct field *field = field_of(heap, object, name);
    return field && field->width ? heap_primitive(heap, object, field) : otherwise;
}

uint32_t heap_length(struct heap *heap, oop array)
{
    const struct klass *klass = heap_class(heap, array);
    if (!klass || !klass->is_array)
        return 0;
    return memory_uint(heap->memory, array + HEADER_BYTES + heap->class_bytes, 4) & INT32_MAX;
}

remote_addr heap_slot(struct heap *heap, oop array, uint64_t index)
{
    const struct klass *klass = heap_class(heap, array);
    if (!klass || index >= heap_length(heap, array))
        return 0;
    return array + klass->bytes + (index << klass->element_shift);
}

oop heap_element(struct heap *heap, oop array, uint64_t index)
{
    const struct klass *klass = heap_class(heap, array);
    return klass && klass->holds_references ? heap_load(heap, heap_slot(heap, array, index)) : 0;
}

oop heap_mirror(struct heap *heap, remote_addr klass)
{
    // Both changed between JDK 8 and 11.
    bool is_handle = heap->vm->class_loader_data.present;
    return heap_load_vm_field(heap, klass + heap->vm->class_mirror.at, is_handle);
}

struct klass *heap_mirrored(struct heap *heap, oop mirror)
{
    if (!heap_is(heap, mirror, IS_CLASS))
        return nullptr;
    remote_addr slot = mirror + vm_static(heap->vm, heap->vm->mirror_class_offset);
    return classes_at(heap->classes, memory_word(heap->memory, slot));
}

oop heap_static_ref(struct heap *heap, struct klass *klass, const char *name)
{
    const struct field *field = klass ? klass_own_field(heap->classes, klass, name) : nullptr;
    oop mirror = field && field->is_static && !field->width ? heap_mirror(heap, klass->address) : 0;
    return mirror ? heap_load(heap, mirror + field->offset) : 0;
}

static size_t append_utf8(char *text, const gunichar2 *units, size_t count)
{
    char *out = text;
    for (size_t i = 0; i < count; i++) {
        gunichar character = units[i];
        if (character >> 10 == 0x36 && i + 1 < count && units[i + 1] >> 10 == 0x37)
            character = 0x10000 + ((character & 0x3ff) << 10 | (units[++i] & 0x3ffU));
        if (character < 0x80)
            *out++ = (char)(character ?: '?');
        else
            out += g_unichar_to_utf8(character, out);
    }
    return (size_t)(out - text);
}

const char *heap_name(struct heap *heap, oop string)
{
    oop array = heap_is(heap, string, IS_STRING) ? heap_ref(heap, string, "value") : 0;
    const struct klass *klass = heap_class(heap, array);
    if (!klass || !klass->is_array || klass->element_shift > 1)
        return nullptr;
    size_t width = klass->element_shift || heap_int(heap, string, "coder", 0) ? 2 : 1;
    size_t count = ((size_t)heap_length(heap, array) << klass->element_shift) / width;
    count = MIN(count, MAX_NAME_CHARS);
    if (count == 0)
        return heap->empty_name;
    gunichar2 units[MAX_NAME_CHARS];
    char *latin1 = (char *)units;
    if (!memory_read(heap->memory, array + klass->bytes, units, count * width))
        return nullptr;
    if (width == 1 && text_is_plain_name(latin1, count)) {
        latin1[count] = '\0';
        return names_string(heap->vm->names, latin1);
    }
    for (size_t i = count; width == 1 && i-- > 0;)
        units[i] = ((const uint8_t *)units)[i];
    char text[3 * MAX_NAME_CHARS];
    char *name = text_sanitise(text, append_utf8(text, units, count));
    text_redact_urls(name);
    return names_take(heap->vm->names, name);
}

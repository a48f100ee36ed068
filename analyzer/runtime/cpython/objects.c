#include "runtime/cpython/objects.h"

#include <string.h>

#include "base/each.h"
#include "base/limits.h"
#include "base/text.h"
#include "model/pattern.h"
#include "runtime/cpython/containers.h"

/* These are part of the stable ABI. */
static constexpr uint64_t FLAG_HEAP_TYPE = UINT64_C(1) << 9;
static constexpr uint64_t FLAG_TYPE_SUBCLASS = UINT64_C(1) << 31;
struct member_definition {
    uint64_t name;
    int32_t kind;
    uint64_t offset;
    int32_t flags;
    uint64_t documentation;
};

enum {
    MEMBER_OBJECT = 6,
    MEMBER_OBJECT_OR_ERROR = 16,
    DIGIT_BITS = 30,
    MAX_DIGITS = 2,
    BYTE_ARRAY_START = 3,
};

static const struct {
    const char *name;
    enum shape shape;
} shapes[] = {
    {"builtins.NoneType", SHAPE_NONE},
    {"builtins.int", SHAPE_INT},
    {"builtins.float", SHAPE_FLOAT},
    {"builtins.str", SHAPE_TEXT},
    {"builtins.bytes", SHAPE_BYTES},
    {"builtins.bytearray", SHAPE_BYTE_ARRAY},
    {"builtins.tuple", SHAPE_TUPLE},
    {"builtins.list", SHAPE_LIST},
    {"builtins.set", SHAPE_SET},
    {"builtins.frozenset", SHAPE_SET},
    {"collections.deque", SHAPE_DEQUE},
    {"_queue.SimpleQueue", SHAPE_SIMPLE_QUEUE},
    {"builtins.dict", SHAPE_DICT},
    {"builtins.weakref", SHAPE_WEAK_REFERENCE},
    {"weakref.ReferenceType", SHAPE_WEAK_REFERENCE},
    {"builtins.cell", SHAPE_CELL},
    {"builtins.type", SHAPE_TYPE},
    {"builtins.module", SHAPE_MODULE},
    {"builtins.code", SHAPE_CODE},
    {"builtins.function", SHAPE_FUNCTION},
    {"builtins.method", SHAPE_METHOD},
    {"builtins.builtin_function_or_method", SHAPE_BUILTIN},
    {"builtins.method_descriptor", SHAPE_METHOD_DESCRIPTOR},
    {"builtins.Context", SHAPE_CONTEXT},
    {"_contextvars.Context", SHAPE_CONTEXT},
    {"_thread.lock", SHAPE_LOCK},
    {"_thread.RLock", SHAPE_OWNED_LOCK},
    {"_thread._local", SHAPE_LOCAL},
    {"_thread._localdummy", SHAPE_LOCAL_SLOT},
};

static void type_free(void *pointer)
{
    struct type *type = pointer;
    FOR_EACH_VALUE (struct slot, slot, type->slots)
        g_free(slot->name);
    g_array_unref(type->slots);
    g_free(type->name);
    g_free(type);
}

struct objects *objects_new(struct target *target, const struct layout *layout)
{
    struct objects *objects = g_new(struct objects, 1);
    *objects = (struct objects){layout, memory_new(target), address_table_new(type_free), 0};
    return objects;
}

void objects_free(struct objects *objects)
{
    if (!objects)
        return;
    g_hash_table_unref(objects->types);
    memory_free(objects->memory);
    g_free(objects);
}

void objects_forget(struct objects *objects)
{
    memory_forget(objects->memory);
    g_hash_table_remove_all(objects->types);
}

char *c_text_read(struct objects *objects, remote_addr address)
{
    char text[MAX_NAME_CHARS];
    memory_string(objects->memory, address, text, sizeof text);
    return text_sanitise(text, strlen(text));
}

static char *name_type(struct objects *objects, remote_addr address, uint64_t flags)
{
    const struct layout *layout = objects->layout;
    g_autofree char *name = c_text_read(objects, word_of(objects, address, layout->type_name));
    if (strchr(name, '.'))
        return g_steal_pointer(&name);
    if (!(flags & FLAG_HEAP_TYPE))
        return g_strconcat("builtins.", name, nullptr);
    remote_addr members = word_of(objects, address, layout->type_dict);
    g_autofree char *module = text_read(objects, dict_get(objects, members, "__module__"));
    return module ? g_strconcat(module, ".", name, nullptr) : g_steal_pointer(&name);
}

static GArray *read_slots(struct objects *objects, remote_addr definitions, uint64_t size)
{
    GArray *slots = ARRAY_OF(struct slot);
    struct member_definition member;
    for (size_t i = 0; definitions && i < MAX_TYPE_SLOTS; i++) {
        memory_read(objects->memory, definitions + i * sizeof member, &member, sizeof member);
        if (!member.name)
            break;
        if ((member.kind == MEMBER_OBJECT || member.kind == MEMBER_OBJECT_OR_ERROR) &&
            member.offset < size) {
            struct slot slot = {c_text_read(objects, member.name), member.offset};
            g_array_append_val(slots, slot);
        }
    }
    return slots;
}

static struct type *read_type(struct objects *objects, remote_addr address)
{
    const struct layout *layout = objects->layout;
    remote_addr base = word_of(objects, address, layout->type_base);
    const struct type *base_type = type_at(objects, base);
    if (base && !base_type)
        return nullptr;
    struct type *type = g_new0(struct type, 1);
    type->base = base_type;
    type->flags = word_of(objects, address, layout->type_flags);
    type->size = (uint32_t)word_of(objects, address, layout->type_size);
    type->item_size = (uint16_t)word_of(objects, address, layout->type_item_size);
    type->dict_offset = (int64_t)word_of(objects, address, layout->type_dict_offset);
    if (type->flags & FLAG_HEAP_TYPE)
        type->shared_keys = word_of(objects, address, layout->type_shared_keys);
    type->slots = read_slots(objects, word_of(objects, address, layout->type_members), type->size);
    type->name = name_type(objects, address, type->flags);
    type->shape = base_type ? base_type->shape : SHAPE_OTHER;
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++)
        if (strcmp(shapes[i].name, type->name) == 0)
            type->shape = shapes[i].shape;
    return type;
}

const struct type *type_at(struct objects *objects, remote_addr address)
{
    static const struct type being_read = {};
    struct type *type = g_hash_table_lookup(objects->types, as_key(address));
    if (type || !address || address % WORD)
        return type && type->name ? type : nullptr;
    remote_addr metatype = word_of(objects, address, objects->layout->object_type);
    if (!(word_of(objects, metatype, objects->layout->type_flags) & FLAG_TYPE_SUBCLASS) ||
        objects->nesting == MAX_CLASS_DEPTH || g_hash_table_size(objects->types) >= MAX_CLASSES)
        return nullptr;
    // The mark ends a cycle of bases, or of names, in memory that is corrupt.
    g_hash_table_insert(objects->types, as_key(address), (gpointer)&being_read);
    objects->nesting++;
    type = read_type(objects, address);
    objects->nesting--;
    g_hash_table_steal(objects->types, as_key(address));
    if (type)
        g_hash_table_insert(objects->types, as_key(address), type);
    return type;
}

const struct type *type_of(struct objects *objects, remote_addr object)
{
    return object % WORD ? nullptr
                         : type_at(objects, word_of(objects, object, objects->layout->object_type));
}

enum shape shape_of(struct objects *objects, remote_addr object)
{
    const struct type *type = type_of(objects, object);
    return type ? type->shape : SHAPE_UNREADABLE;
}

bool is_instance(struct objects *objects, remote_addr object, char *const *patterns)
{
    for (const struct type *type = type_of(objects, object); type; type = type->base)
        if (patterns_match(patterns, type->name))
            return true;
    return false;
}

bool is_something(struct objects *objects, remote_addr object)
{
    enum shape shape = shape_of(objects, object);
    return shape != SHAPE_UNREADABLE && shape != SHAPE_NONE;
}

remote_addr see_through(struct objects *objects, remote_addr object)
{
    if (shape_of(objects, object) == SHAPE_CELL)
        object = body_word(objects, object, 0);
    if (shape_of(objects, object) != SHAPE_WEAK_REFERENCE)
        return object;
    remote_addr referent = word_of(objects, object, objects->layout->weak_object);
    return is_something(objects, referent) ? referent : 0;
}

bool int_read(struct objects *objects, remote_addr object, int64_t *value)
{
    const struct layout *layout = objects->layout;
    if (shape_of(objects, object) != SHAPE_INT)
        return false;
    uint64_t size = word_of(objects, object, layout->object_length);
    bool negative = (int64_t)size < 0;
    uint64_t digits = negative ? -size : size;
    if (layout->int_tag != ABSENT) {
        uint64_t tag = word_of(objects, object, layout->int_tag);
        negative = (tag & 3) == 2;
        digits = tag >> 3;
    }
    if (digits > MAX_DIGITS)
        return false;
    *value = 0;
    for (int i = (int)digits - 1; i >= 0; i--)
        *value = *value << DIGIT_BITS |
                 (int_of(objects, object, layout->int_digits + i * 4) & ((1 << DIGIT_BITS) - 1));
    *value = negative ? -*value : *value;
    return true;
}

static bool find_text(struct objects *objects, remote_addr object, struct characters *characters)
{
    const struct layout *layout = objects->layout;
    unsigned state = (unsigned)int_of(objects, object, layout->text_state) >> layout->text_kind_bit;
    bool compact = state >> 3 & 1;
    bool ascii = state >> 4 & 1;
    characters->width = state & 7;
    characters->count = word_of(objects, object, layout->text_length);
    characters->data = !compact ? word_of(objects, object, layout->text_data)
                       : ascii  ? field_at(object, layout->text_ascii_data)
                                : field_at(object, layout->text_data);
    return characters->width == 1 || characters->width == 2 || characters->width == 4;
}

bool characters_find(struct objects *objects, remote_addr object, struct characters *characters)
{
    enum shape shape = shape_of(objects, object);
    if (shape == SHAPE_TEXT)
        return find_text(objects, object, characters);
    if (shape != SHAPE_BYTES && shape != SHAPE_BYTE_ARRAY)
        return false;
    characters->width = 1;
    characters->count = word_of(objects, object, objects->layout->object_length);
    characters->data = shape == SHAPE_BYTES ? field_at(object, objects->layout->bytes_data)
                                            : body_word(objects, object, BYTE_ARRAY_START);
    return true;
}

char *text_read(struct objects *objects, remote_addr object)
{
    struct characters characters;
    uint8_t raw[MAX_NAME_CHARS * sizeof(gunichar)];
    char utf8[MAX_NAME_CHARS * sizeof(gunichar)];
    if (shape_of(objects, object) != SHAPE_TEXT || !find_text(objects, object, &characters))
        return nullptr;
    size_t count = MIN(characters.count, MAX_NAME_CHARS);
    if (!memory_read(objects->memory, characters.data, raw, count * characters.width))
        return nullptr;
    size_t length = 0;
    for (size_t i = 0; i < count; i++) {
        gunichar character = raw[i * characters.width];
        if (characters.width > 1)
            memcpy(&character, raw + i * characters.width, characters.width);
        if (character > 0 && character < 0x80)
            utf8[length++] = (char)character;
        else
            length += (size_t)g_unichar_to_utf8(
                character && g_unichar_validate(character) ? character : '?', utf8 + length);
    }
    return text_sanitise(utf8, length);
}

bool text_equals(struct objects *objects, remote_addr object, const char *text)
{
    struct characters characters;
    char found[MAX_NAME_CHARS];
    size_t length = strlen(text);
    return length <= sizeof found &&
           word_of(objects, object, objects->layout->text_length) == length &&
           shape_of(objects, object) == SHAPE_TEXT && find_text(objects, object, &characters) &&
           characters.width == 1 && memory_read(objects->memory, characters.data, found, length) &&
           memcmp(found, text, length) == 0;
}

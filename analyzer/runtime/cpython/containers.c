#include "runtime/cpython/containers.h"

#include <string.h>

#include "base/each.h"
#include "base/limits.h"

/* Words after the header of types that are declared in their own .c files. */
enum {
    SET_USED = 1,
    DEQUE_LEFT_BLOCK = 1,
    DEQUE_LEFT_INDEX = 3,
    DEQUE_BLOCK_ITEMS = 64,
    QUEUE_LIST = 2,
    QUEUE_LIST_POSITION = 3,
    RING_GET_INDEX = 2,
    RING_ITEMS = 3,
    RING_CAPACITY = 4,
    RING_LENGTH = 5,
    FIRST_RING_MINOR = 13,
    SET_DELETED_HASH = -1,
};

static void open_simple_queue(struct objects *objects, remote_addr queue, struct items *items)
{
    const struct layout *layout = objects->layout;
    if (layout->minor >= FIRST_RING_MINOR) {
        items->array = body_word(objects, queue, RING_ITEMS);
        items->at = body_word(objects, queue, RING_GET_INDEX);
        items->room = body_word(objects, queue, RING_CAPACITY);
        items->length = body_word(objects, queue, RING_LENGTH);
        return;
    }
    remote_addr list = body_word(objects, queue, QUEUE_LIST);
    items->array = word_of(objects, list, layout->list_items);
    items->at = body_word(objects, queue, QUEUE_LIST_POSITION);
    items->room = word_of(objects, list, layout->object_length);
    items->length = items->room - items->at;
}

bool items_open(struct objects *objects, remote_addr container, struct items *items)
{
    const struct layout *layout = objects->layout;
    *items = (struct items){.shape = shape_of(objects, container)};
    switch (items->shape) {
    case SHAPE_TUPLE:
    case SHAPE_LIST:
        items->length = items->room = word_of(objects, container, layout->object_length);
        items->array = items->shape == SHAPE_LIST ? word_of(objects, container, layout->list_items)
                                                  : field_at(container, layout->tuple_items);
        break;
    case SHAPE_SET:
        items->length = body_word(objects, container, SET_USED);
        items->room = MIN(word_of(objects, container, layout->set_mask), MAX_QUEUE_TASKS) + 1;
        items->array = word_of(objects, container, layout->set_table);
        break;
    case SHAPE_DEQUE:
        items->length = word_of(objects, container, layout->object_length);
        items->array = body_word(objects, container, DEQUE_LEFT_BLOCK) + WORD;
        items->at = body_word(objects, container, DEQUE_LEFT_INDEX);
        items->room = DEQUE_BLOCK_ITEMS;
        break;
    case SHAPE_SIMPLE_QUEUE:
        open_simple_queue(objects, container, items);
        break;
    default:
        return false;
    }
    if (items->length > UINT32_MAX)
        return false;
    items->left = MIN(items->length, MAX_QUEUE_TASKS);
    return true;
}

static remote_addr next_in_set(struct objects *objects, struct items *items)
{
    uint64_t entry[2];
    while (items->at < items->room &&
           memory_read(objects->memory, items->array + items->at++ * sizeof entry, entry,
                       sizeof entry))
        if (entry[0] && (int64_t)entry[1] != SET_DELETED_HASH)
            return entry[0];
    return 0;
}

remote_addr items_next(struct objects *objects, struct items *items)
{
    if (items->left == 0)
        return 0;
    items->left--;
    if (items->shape == SHAPE_SET)
        return next_in_set(objects, items);
    if (items->at >= items->room) {
        items->at = 0;
        if (items->shape == SHAPE_DEQUE)
            items->array = memory_word(objects->memory, items->array + items->room * WORD) + WORD;
    }
    return memory_word(objects->memory, items->array + items->at++ * WORD);
}

remote_addr item_at(struct objects *objects, remote_addr container, uint64_t index)
{
    struct items items;
    return items_open(objects, container, &items) && index < items.length &&
                   (items.shape == SHAPE_TUPLE || items.shape == SHAPE_LIST)
               ? memory_word(objects->memory, items.array + index * WORD)
               : 0;
}

static uint64_t index_bytes(struct objects *objects, remote_addr keys)
{
    const struct layout *layout = objects->layout;
    if (layout->keys_size == ABSENT)
        return UINT64_C(1) << byte_of(objects, keys, layout->keys_index_bytes_log2) % 64;
    uint64_t size = word_of(objects, keys, layout->keys_size);
    return size * (size <= 0xff ? 1 : size <= 0xffff ? 2 : 4);
}

/* With @values the table is split: its keys are shared with other objects of the class. */
static struct entries open_keys(struct objects *objects, remote_addr keys, remote_addr values)
{
    const struct layout *layout = objects->layout;
    if (!keys)
        return (struct entries){};
    bool hashes = layout->keys_kind == ABSENT || byte_of(objects, keys, layout->keys_kind) == 0;
    struct entries entries = {.left = word_of(objects, keys, layout->keys_count)};
    if (entries.left > MAX_QUEUE_TASKS)
        return (struct entries){};
    entries.next_key =
        field_at(keys, layout->keys_indices) + index_bytes(objects, keys) + (hashes ? WORD : 0);
    entries.key_step = hashes ? 3 * WORD : 2 * WORD;
    entries.next_value = values ? field_at(values, layout->values_items) : entries.next_key + WORD;
    entries.value_step = values ? WORD : entries.key_step;
    if (values && layout->values_capacity != ABSENT)
        entries.left = MIN(entries.left, byte_of(objects, values, layout->values_capacity));
    return entries;
}

struct entries dict_entries(struct objects *objects, remote_addr dict)
{
    if (shape_of(objects, dict) != SHAPE_DICT)
        return (struct entries){};
    return open_keys(objects, word_of(objects, dict, objects->layout->dict_keys),
                     word_of(objects, dict, objects->layout->dict_values));
}

static bool has_flag(const struct type *type, int flag)
{
    return flag != ABSENT && type->flags & (uint64_t)flag;
}

struct entries attribute_entries(struct objects *objects, remote_addr object)
{
    const struct layout *layout = objects->layout;
    const struct type *type = type_of(objects, object);
    if (!type)
        return (struct entries){};
    if (!has_flag(type, layout->flag_managed_dict))
        return dict_entries(objects, type->dict_offset > 0 && type->dict_offset < INT_MAX
                                         ? word_of(objects, object, (int)type->dict_offset)
                                         : 0);
    // Until something asks for its dict, an object has only values: where, depends on the version.
    remote_addr dict = word_of(objects, object, -layout->managed_dict);
    remote_addr values = dict & 1 ? dict + 1 : 0;
    if (layout->managed_values != ABSENT)
        values = word_of(objects, object, -layout->managed_values);
    if (has_flag(type, layout->flag_inline_values) &&
        byte_of(objects, object + type->size, layout->values_valid))
        values = object + type->size;
    return values ? open_keys(objects, type->shared_keys, values) : dict_entries(objects, dict);
}

bool entries_next(struct objects *objects, struct entries *entries)
{
    while (entries->left > 0) {
        entries->left--;
        bool readable = memory_read(objects->memory, entries->next_key, &entries->key, WORD) &&
                        memory_read(objects->memory, entries->next_value, &entries->value, WORD);
        entries->next_key += entries->key_step;
        entries->next_value += entries->value_step;
        if (!readable)
            entries->left = 0;
        else if (entries->key && entries->value)
            return true;
    }
    return false;
}

void entries_prefetch(struct objects *objects, struct entries entries)
{
    g_autoptr(GArray) addresses = ARRAY_OF(remote_addr);
    while (entries_next(objects, &entries)) {
        g_array_append_val(addresses, entries.key);
        g_array_append_val(addresses, entries.value);
    }
    memory_prefetch(objects->memory, addresses);
}

static remote_addr find_entry(struct objects *objects, struct entries entries, const char *name)
{
    entries.left = MIN(entries.left, MAX_NAMESPACE_ENTRIES);
    while (entries_next(objects, &entries))
        if (text_equals(objects, entries.key, name))
            return entries.value;
    return 0;
}

remote_addr dict_get(struct objects *objects, remote_addr dict, const char *name)
{
    return find_entry(objects, dict_entries(objects, dict), name);
}

remote_addr attribute_get(struct objects *objects, remote_addr object, const char *name)
{
    for (const struct type *type = type_of(objects, object); type; type = type->base)
        FOR_EACH_VALUE (const struct slot, slot, type->slots)
            if (strcmp(slot->name, name) == 0)
                return memory_word(objects->memory, object + slot->offset);
    return find_entry(objects, attribute_entries(objects, object), name);
}

int64_t length_of(struct objects *objects, remote_addr object)
{
    struct items items;
    struct characters characters;
    if (items_open(objects, object, &items))
        return (int64_t)items.length;
    if (characters_find(objects, object, &characters))
        return (int64_t)MIN(characters.count, INT64_MAX);
    return shape_of(objects, object) == SHAPE_DICT
               ? (int64_t)(uint32_t)word_of(objects, object, objects->layout->dict_used)
               : -1;
}

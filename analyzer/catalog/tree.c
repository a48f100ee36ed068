#include "catalog/tree.h"

/* libyaml numbers its nodes from 1. */
static void append_children(GByteArray *block, const int *numbers, uint32_t count, int parent)
{
    for (uint32_t i = 0; i < count; i++) {
        int32_t distance = numbers[i] - 1 - parent;
        g_byte_array_append(block, (const guint8 *)&distance, sizeof distance);
    }
}

static struct node append_content(GByteArray *block, const yaml_node_t *from, int position)
{
    static const guint8 padding[sizeof(int32_t)];
    struct node node = {.line = (uint32_t)from->start_mark.line,
                        .content = block->len - (uint32_t)position * (uint32_t)sizeof node};
    if (from->type == YAML_SEQUENCE_NODE) {
        const int *items = from->data.sequence.items.start;
        node.kind = NODE_LIST;
        node.length = (uint32_t)(from->data.sequence.items.top - items);
        append_children(block, items, node.length, position);
    } else if (from->type == YAML_MAPPING_NODE) {
        node.kind = NODE_MAPPING;
        for (const yaml_node_pair_t *pair = from->data.mapping.pairs.start;
             pair < from->data.mapping.pairs.top; pair++, node.length += 2)
            append_children(block, (int[]){pair->key, pair->value}, 2, position);
    } else {
        node.length = (uint32_t)from->data.scalar.length;
        g_byte_array_append(block, from->data.scalar.value, node.length);
        g_byte_array_append(block, padding, sizeof padding - node.length % sizeof padding);
    }
    return node;
}

GBytes *tree_from_yaml(const yaml_document_t *yaml)
{
    int count = (int)(yaml->nodes.top - yaml->nodes.start);
    if (count == 0)
        return g_bytes_new(&(struct node){.kind = NODE_SCALAR}, sizeof(struct node));
    GByteArray *block = g_byte_array_new();
    g_byte_array_set_size(block, (guint)count * (guint)sizeof(struct node));
    for (int i = 0; i < count; i++) {
        struct node node = append_content(block, &yaml->nodes.start[i], i);
        ((struct node *)(void *)block->data)[i] = node;
    }
    return g_byte_array_free_to_bytes(block);
}

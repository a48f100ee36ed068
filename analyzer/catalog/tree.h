/* A YAML document as one block without pointers, so that the build can parse the built-in ones. */
#pragma once

#include <glib.h>
#include <stdint.h>
#include <yaml.h>

enum node_kind {
    NODE_SCALAR,
    NODE_LIST,
    NODE_MAPPING,
};

struct node {
    enum node_kind kind;
    uint32_t line;    /* from 0 */
    uint32_t length;  /* of the text, or the number of children: a mapping's keys and values */
    uint32_t content; /* bytes from the node to its text, or to its children's distances from it */
};

/** The block starts with the root, which for an empty document is an empty scalar. */
GBytes *tree_from_yaml(const yaml_document_t *yaml);

static inline const char *node_text(const struct node *node)
{
    return (const char *)node + node->content;
}

static inline const struct node *node_child(const struct node *node, uint32_t index)
{
    return node + ((const int32_t *)(const void *)node_text(node))[index];
}

/* One YAML file, read into structs by tables of keys. Every error carries its file and line. */
#pragma once

#include "catalog/tree.h"
#include "model/rule.h"

struct document {
    const char *path;
    bool built_in;
    const struct node *root;
    GBytes *tree; /* that holds the nodes, unless they are built in */
    unsigned visits;
    struct rulebook *book;
    GError **error;
};

struct key;

/** Reads @node into @slot, the member that @key names. */
typedef bool key_reader(struct document *document, const struct node *node, const struct key *key,
                        void *slot);

/** Tables of keys end with a nullptr name. */
struct key {
    const char *name;
    key_reader *read;
    size_t offset;
    const void *detail; /* a choice's names, or a nested table */
    bool required;
};

/** Sets the root and the tree, which the caller ends. */
bool document_parse(struct document *document, const char *text, size_t length);

bool document_fail(struct document *document, const struct node *node, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
/** Fails with "unknown @what", and the nearest of the nullptr-terminated @names. */
bool document_fail_unknown(struct document *document, const struct node *node, const char *what,
                           const char *word, const char *const *names);

/** The text of a scalar; nullptr, with the error set, for anything else. */
const char *document_text(struct document *document, const struct node *node);
/** The items of a list, or a lone item as a list of one. nullptr past the limit on nodes. */
GPtrArray *document_items(struct document *document, const struct node *node);
/** A mapping's keys and values in turn. nullptr if it is none, or repeats a key. */
GPtrArray *document_pairs(struct document *document, const struct node *node);
/** The value of @name in @node if that is a mapping which has it. */
const struct node *document_member(const struct node *node, const char *name);

bool document_read(struct document *document, const struct node *node, const struct key *keys,
                   void *into);

key_reader read_text;     /* char * */
key_reader read_texts;    /* char **, ended by nullptr */
key_reader read_number;   /* double */
key_reader read_flag;     /* bool */
key_reader read_tristate; /* enum tristate */
key_reader read_duration; /* int64_t nanoseconds */
key_reader read_choice;   /* an enum whose names, from 1 on, are the key's detail */
key_reader read_nested;   /* a struct whose table is the key's detail */

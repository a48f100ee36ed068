/* Used by the build: writes the tree of a YAML file. Parsing would be half of a short run. */
#include <stdio.h>

#include "catalog/tree.h"

int main(int argc, char **argv)
{
    g_autoptr(GError) error = nullptr;
    g_autofree char *text = nullptr;
    size_t length = 0;
    if (argc != 3 || !g_file_get_contents(argv[1], &text, &length, &error)) {
        fprintf(stderr, "%s\n", error ? error->message : "usage: embed YAML TREE");
        return 1;
    }
    yaml_parser_t parser;
    yaml_document_t yaml;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (const yaml_char_t *)text, length);
    if (!yaml_parser_load(&parser, &yaml)) {
        fprintf(stderr, "%s:%zu: %s\n", argv[1], parser.problem_mark.line + 1, parser.problem);
        return 1;
    }
    g_autoptr(GBytes) tree = tree_from_yaml(&yaml);
    yaml_document_delete(&yaml);
    yaml_parser_delete(&parser);
    if (g_file_set_contents_full(argv[2], g_bytes_get_data(tree, nullptr),
                                 (gssize)g_bytes_get_size(tree), G_FILE_SET_CONTENTS_CONSISTENT,
                                 0666, &error))
        return 0;
    fprintf(stderr, "%s\n", error->message);
    return 1;
}

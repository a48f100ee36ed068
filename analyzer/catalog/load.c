#include "catalog/load.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <zlib.h>

#include "base/arena.h"
#include "catalog/checks.h"
#include "catalog/embedded.h"
#include "catalog/entries.h"

struct loader {
    struct rulebook *book;
    GPtrArray *documents;
    GError **error;
};

void rulebook_free(struct rulebook *book)
{
    if (!book)
        return;
    catalog_free(book->catalog);
    arena_free(book->arena);
    g_free(book);
}

static void document_free(void *pointer)
{
    struct document *document = pointer;
    g_bytes_unref(document->tree);
    g_free(document);
}

static struct document *add_document(struct loader *loader, const char *path)
{
    struct document *document = g_new(struct document, 1);
    *document = (struct document){.path = arena_string(loader->book->arena, path),
                                  .book = loader->book,
                                  .error = loader->error};
    g_ptr_array_add(loader->documents, document);
    return document;
}

static void add_built_in(struct loader *loader, const struct embedded_file *file)
{
    struct document *document = add_document(loader, file->path);
    document->built_in = true;
    document->root = file->root;
}

static bool add_file(struct loader *loader, const char *path)
{
    g_autofree char *text = g_malloc(MAX_RULE_FILE_BYTES + 1);
    FILE *file = fopen(path, "re");
    size_t length = file ? fread(text, 1, MAX_RULE_FILE_BYTES + 1, file) : 0;
    int cause = !file || ferror(file) ? errno : 0;
    if (file)
        fclose(file);
    if (cause)
        return fail(loader->error, ERROR_RULES, "cannot read the rules in %s: %s", path,
                    strerror(cause));
    if (length > MAX_RULE_FILE_BYTES)
        return fail(loader->error, ERROR_RULES, "%s: a rule file may have at most %d MB", path,
                    MAX_RULE_FILE_BYTES >> 20);
    g_autoptr(GBytes) bytes = g_bytes_new_static(text, length);
    loader->book->digest = hash_mix(loader->book->digest, g_bytes_hash(bytes));
    return document_parse(add_document(loader, path), text, length);
}

static int by_name(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

static bool add_path(struct loader *loader, const char *path)
{
    g_autoptr(GDir) directory = g_dir_open(path, 0, nullptr);
    if (!directory)
        return add_file(loader, path);
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; (name = g_dir_read_name(directory));)
        if (*name != '.' && (g_str_has_suffix(name, ".yaml") || g_str_has_suffix(name, ".yml")))
            g_ptr_array_add(files, g_build_filename(path, name, nullptr));
    g_ptr_array_sort(files, by_name);
    FOR_EACH (const char, file, files)
        if (!add_file(loader, file))
            return false;
    return files->len > 0 || fail(loader->error, ERROR_RULES, "%s holds no .yaml file", path);
}

static bool read_all(struct loader *loader, bool (*read)(struct document *, const struct node *))
{
    FOR_EACH (struct document, document, loader->documents) {
        const struct node *root = document->root;
        bool empty = root->kind == NODE_SCALAR && root->length == 0;
        if (!empty && !read(document, root))
            return false;
    }
    return true;
}

struct rulebook *rulebook_load(const struct rulebook_request *request, GError **error)
{
    g_autoptr(Rulebook) book = g_new(struct rulebook, 1);
    book->arena = arena_new();
    book->digest = g_str_hash(POOLSCOPE_VERSION);
    book->catalog = catalog_new();
    book->rules = arena_list(book->arena);
    book->ignores = arena_array(book->arena, sizeof(struct ignore));
    g_autoptr(GPtrArray) documents = g_ptr_array_new_with_free_func(document_free);
    struct loader loader = {book, documents, error};
    bool with_rules = !request->catalog_only || request->paths || request->ignores;

    for (const struct embedded_file *file = embedded_files; file->path; file++)
        if (with_rules || g_str_has_prefix(file->path, "rules/catalog/"))
            add_built_in(&loader, file);
    for (char *const *path = request->paths; path && *path; path++)
        if (!add_path(&loader, *path))
            return nullptr;
    // In three passes, so that a rule may use a tag or a rule from any of the files.
    if (!read_all(&loader, entries_read) || !read_all(&loader, checks_read_rules) ||
        !read_all(&loader, checks_read_links))
        return nullptr;
    for (char *const *ignore = request->ignores; ignore && *ignore; ignore++) {
        if (!checks_ignore(book, *ignore, error))
            return nullptr;
        book->digest = hash_mix(book->digest, g_str_hash(*ignore));
    }
    return g_steal_pointer(&book);
}

#include "formats/file_kind.h"
#include "pipeline/source.h"

struct source *file_source_new(char *const *paths, const struct source_setup *setup, GError **error)
{
    (void)setup;
    g_autoptr(Input) input = input_open(paths[0], error);
    enum file_kind kind = FILE_TEXT;
    if (!input || !file_kind_of(input, &kind, error))
        return NULL;
    static const char *const kinds[] = {"a core", "a recording", "text"};
    fail(error, ERROR_UNSUPPORTED, "%s is %s, which this build cannot read", input_name(input),
         kinds[kind]);
    return NULL;
}

#include "model/module_path.h"

#include <glib.h>
#include <string.h>

#include "base/glob.h"

#define FROZEN "<frozen "

static bool is_import_root(const char *folder)
{
    const char *version =
        g_str_has_prefix(folder, "python3") ? folder + strlen("python3") : nullptr;
    if (version && *version == '.')
        return !version[strspn(version, G_CSET_DIGITS ".t")];
    return (version && g_str_has_suffix(folder, ".zip")) || g_str_has_suffix(folder, "-packages") ||
           g_str_has_suffix(folder, ".egg") || strcmp(folder, "Lib") == 0;
}

char *module_path_qualify(const char *function, const char *file)
{
    if (g_str_has_prefix(file, FROZEN)) {
        const char *module = file + strlen(FROZEN);
        return g_strdup_printf("%.*s.%s", (int)strcspn(module, ">"), module, function);
    }
    if (!g_str_has_suffix(file, ".py"))
        return nullptr;
    g_autofree char *path = g_strndup(file, strlen(file) - strlen(".py"));
    GString *name = g_string_sized_new(strlen(file) + strlen(function));
    for (char *rest = path, *part; (part = strsep(&rest, "/\\"));) {
        if (rest && is_import_root(part))
            g_string_truncate(name, 0);
        else if (*part && strcmp(part, ".") != 0 && strcmp(part, "__init__") != 0)
            g_string_append_c(g_string_append(name, part), '.');
    }
    return g_string_free(g_string_append(name, function), FALSE);
}

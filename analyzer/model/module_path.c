#include "model/module_path.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

#include "base/glob.h"

#define FROZEN "<frozen "

static bool is_import_root(const char *folder)
{
    static const char *const roots[] = {"*-packages",   "python3.?", "python3.??", "python3.??t",
                                        "python3*.zip", "*.egg",     "Lib"};
    for (size_t i = 0; i < G_N_ELEMENTS(roots); i++)
        if (glob_matches(roots[i], folder))
            return true;
    return false;
}

char *module_path_qualify(const char *function, const char *file)
{
    if (g_str_has_prefix(file, FROZEN)) {
        const char *module = file + strlen(FROZEN);
        return g_strdup_printf("%.*s.%s", (int)strcspn(module, ">"), module, function);
    }
    if (!g_str_has_suffix(file, ".py"))
        return NULL;
    g_autofree char *path = g_strndup(file, strlen(file) - strlen(".py"));
    g_auto(GStrv) parts = g_strsplit_set(path, "/\\", -1);
    GString *name = g_string_new(NULL);
    for (char **part = parts; *part; part++) {
        if (part[1] && is_import_root(*part))
            g_string_truncate(name, 0);
        else if (**part && strcmp(*part, ".") != 0 && strcmp(*part, "__init__") != 0)
            g_string_append_c(g_string_append(name, *part), '.');
    }
    return g_string_free(g_string_append(name, function), FALSE);
}

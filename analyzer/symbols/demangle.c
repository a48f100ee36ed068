#include "symbols/demangle.h"

#include <glib.h>
#include <libiberty/demangle.h>
#include <setjmp.h>
#include <string.h>

#include "base/limits.h"
#include "base/text.h"

enum {
    READABLE_CHARS = 200,
    DEEPEST_KEPT = 4,
};

struct output {
    GString *text;
    jmp_buf too_long;
};

static void collect(const char *part, size_t length, void *context)
{
    struct output *output = context;
    // Back references let a short symbol stand for gigabytes, and there is no other way to stop.
    if (output->text->len > MAX_DEMANGLED_CHARS)
        longjmp(output->too_long, 1);
    g_string_append_len(output->text, part, (gssize)length);
}

static bool expand(const char *symbol, GString *text)
{
    struct output output = {.text = text};
    if (setjmp(output.too_long))
        return false;
    // Rust's older scheme is also valid C++, so it goes first.
    if (rust_demangle_callback(symbol, 0, collect, &output))
        return true;
    g_string_truncate(text, 0);
    return cplus_demangle_v3_callback(symbol, DMGL_NO_RECURSE_LIMIT, collect, &output);
}

static void cut_suffixes(char *symbol)
{
    static const char *const suffixes[] = {"@",           ".cold",  ".isra.",     ".part.",
                                           ".constprop.", ".llvm.", ".lto_priv.", ".localalias"};
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++) {
        char *suffix = strstr(symbol, suffixes[i]);
        if (suffix && suffix != symbol && suffix[-1] != '.')
            *suffix = '\0';
    }
}

static void elide_arguments(GString *name, unsigned kept_depth)
{
    g_autofree char *full = g_strdup(name->str);
    g_string_truncate(name, 0);
    unsigned depth = 0;
    for (const char *at = full; *at; at++) {
        depth -= *at == '>' && depth > 0 && at[-1] != '-';
        if (depth <= kept_depth)
            g_string_append_c(name, *at);
        if (*at == '<' && depth++ == kept_depth)
            g_string_append(name, "...");
    }
}

char *demangle(const char *symbol)
{
    g_autofree char *plain = g_strndup(symbol, strnlen(symbol, MAX_SYMBOL_CHARS));
    cut_suffixes(plain);
    g_autoptr(GString) name = g_string_new(nullptr);
    if (!expand(plain, name))
        g_string_assign(name, plain);
    for (unsigned depth = DEEPEST_KEPT; depth > 0 && name->len > READABLE_CHARS; depth--)
        elide_arguments(name, depth);
    if (name->len > MAX_NAME_CHARS)
        elide_arguments(name, 0);
    return text_sanitise(name->str, MIN(name->len, MAX_NAME_CHARS));
}

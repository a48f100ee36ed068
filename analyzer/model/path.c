#include "model/path.h"

#include <string.h>

#include "base/text.h"

#define FIELD_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_$."

void path_free(struct path *path)
{
    while (path) {
        struct path *next = path->otherwise;
        g_strfreev(path->left.steps);
        g_strfreev(path->right.steps);
        g_free(path);
        path = next;
    }
}

static bool parse_bits(const char *text, struct path_operand *operand)
{
    g_auto(GStrv) parts = g_strsplit_set(text, "[:]", -1);
    guint64 low = 0;
    guint64 high = 0;
    if (g_strv_length(parts) != 4 || *parts[0] || *parts[3] ||
        !g_ascii_string_to_unsigned(parts[1], 10, 0, 63, &low, nullptr) ||
        !g_ascii_string_to_unsigned(parts[2], 10, low, 63, &high, nullptr))
        return false;
    operand->low_bit = (unsigned)low;
    operand->bit_count = (unsigned)(high - low + 1);
    return true;
}

static bool parse_operand(const char *text, struct path_operand *operand)
{
    // Its failure is slow: it translates a message.
    if (!g_ascii_isalpha(*text) && *text != '_' &&
        g_ascii_string_to_signed(text, 10, G_MININT64, G_MAXINT64, &operand->constant, nullptr))
        return true;
    size_t length = strspn(text, FIELD_CHARACTERS);
    g_autofree char *fields = g_strndup(text, length);
    operand->steps = g_strsplit(strcmp(fields, "this") == 0 ? "" : fields, ".", -1);
    return length > 0 && !g_strv_contains((const char *const *)operand->steps, "") &&
           (!text[length] || parse_bits(text + length, operand));
}

static bool parse_alternative(char *text, struct path *path)
{
    static const char *const operators[] = {"-", "==", ">=", "+", nullptr};
    g_auto(GStrv) words = g_strsplit(g_strstrip(text), " ", -1);
    guint count = g_strv_length(words);
    if (count == 3) {
        path->operation = (enum path_operator)(text_index(words[1], operators) + 1);
        if (path->operation == PATH_PLAIN || !parse_operand(words[2], &path->right))
            return false;
    }
    return (count == 1 || count == 3) && parse_operand(words[0], &path->left);
}

struct path *path_parse(const char *text, GError **error)
{
    g_auto(GStrv) alternatives = g_strsplit(text, "|", -1);
    g_autoptr(Path) first = nullptr;
    struct path **link = &first;
    bool valid = alternatives[0] != nullptr;
    for (char **alternative = alternatives; valid && *alternative; alternative++) {
        *link = g_new0(struct path, 1);
        valid = parse_alternative(*alternative, *link);
        link = &(*link)->otherwise;
    }
    if (valid)
        return g_steal_pointer(&first);
    fail(error, ERROR_RULES, "\"%s\" is not a field path such as a.b, a[0:15], a - b or a == 1",
         text);
    return nullptr;
}

gint64 path_combine(enum path_operator operation, gint64 left, gint64 right)
{
    switch (operation) {
    case PATH_MINUS:
        return (gint64)((guint64)left - (guint64)right);
    case PATH_PLUS:
        return (gint64)((guint64)left + (guint64)right);
    case PATH_EQUALS:
        return left == right;
    case PATH_AT_LEAST:
        return left >= right;
    default:
        return left;
    }
}

#include "analysis/stem.h"

#include <string.h>

#define SEPARATORS "-_ #:./"

static size_t back_over(const char *text, size_t end, const char *characters)
{
    while (end > 0 && strchr(characters, text[end - 1]))
        end--;
    return end;
}

/* Where a trailing number such as "-12", "#3" or " [7]" starts; the length if there is none. */
static size_t trailing_number(const char *text, size_t length)
{
    bool bracketed = length > 0 && strchr("])", text[length - 1]);
    size_t end = length - bracketed;
    size_t start = back_over(text, end, G_CSET_DIGITS);
    if (start == end || (bracketed && (start == 0 || !strchr("[(", text[start - 1]))))
        return length;
    return start - bracketed;
}

bool stem_of(GString *stem, const char *name, const struct thread_entry *entry)
{
    g_string_assign(stem, entry && entry->name ? entry->name : name);
    if (entry && entry->name)
        return true;
    const char *cut = entry && entry->cut ? strstr(name, entry->cut) : nullptr;
    if (cut)
        g_string_truncate(stem, (size_t)(cut - name));
    size_t number = trailing_number(stem->str, stem->len);
    bool numbered = number < stem->len;
    // The kernel's cut can leave a separator without its number.
    size_t end = back_over(stem->str, number, SEPARATORS);
    if (end > 0)
        g_string_truncate(stem, end);
    else if (numbered)
        g_string_assign(stem, "N");
    if (numbered || cut)
        return true;

    // A number that stands alone in the middle: "ExecuteThread: '3' for queue: 'default'".
    size_t after = stem->len;
    while (after > 0 && !g_ascii_isdigit(stem->str[after - 1]))
        after--;
    size_t start = back_over(stem->str, after, G_CSET_DIGITS);
    if (start < after && (start == 0 || !g_ascii_isalpha(stem->str[start - 1]))) {
        g_string_erase(stem, (gssize)start, (gssize)(after - start));
        g_string_insert_c(stem, (gssize)start, 'N');
    }
    return false;
}

void origin_of(GString *origin, const char *name)
{
    g_string_truncate(origin, 0);
    for (const char *at = name; *at; at++)
        if (!g_ascii_isdigit(*at))
            g_string_append_c(origin, *at);
        else if (!g_ascii_isdigit(at[1]))
            g_string_append_c(origin, 'N');
}

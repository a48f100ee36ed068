#include "base/glob.h"

#include <string.h>

static const char *past_character(const char *text)
{
    do
        text++;
    while ((*text & 0xc0) == 0x80);
    return text;
}

bool glob_matches(const char *glob, const char *name)
{
    // Only the last star need ever take more of the name.
    const char *after_star = nullptr;
    const char *star_end = nullptr;
    for (;;) {
        if (*glob == '*') {
            after_star = ++glob;
            star_end = name;
            if (!*glob)
                return true;
        } else if (!*name) {
            return !*glob;
        } else if (*glob == *name || *glob == '?') {
            name = *glob++ == '?' ? past_character(name) : name + 1;
        } else if (after_star) {
            glob = after_star;
            star_end = past_character(star_end);
            name = star_end = *glob == '?' ? star_end : strchrnul(star_end, *glob);
        } else {
            return false;
        }
    }
}

#include "formats/dump/prefix.h"

#include "formats/dump/scan.h"

void prefix_learn(struct prefix *prefix, const char *line, size_t length)
{
    if (length >= sizeof prefix->example)
        length = 0;
    memcpy(prefix->example, line, length);
    prefix->example[length] = '\0';
    prefix->words_vary = strpbrk(prefix->example, DIGITS) != nullptr;
}

static bool in_word(char byte)
{
    return g_ascii_isalnum(byte) || (uint8_t)byte >= 0x80;
}

static const char *skip_word(const char *text)
{
    while (in_word(*text))
        text++;
    return text;
}

/** Some loggers leave out the fraction of a second where it is zero. */
static const char *skip_fraction(const char *text)
{
    return text[0] == '.' && g_ascii_isdigit(text[1]) ? skip_word(text + 1) : text;
}

const char *prefix_strip(const struct prefix *prefix, const char *line)
{
    const char *rest = line;
    for (const char *example = prefix->example; *example;) {
        if (*example == ' ' || *rest == ' ') {
            example = scan_blanks(example);
            rest = scan_blanks(rest);
        } else if (prefix->words_vary && in_word(*example) && in_word(*rest)) {
            if (g_ascii_isdigit(*example) && !g_ascii_isxdigit(*rest))
                return line;
            example = skip_fraction(skip_word(example));
            rest = skip_fraction(skip_word(rest));
        } else if (*example++ != *rest++) {
            return line;
        }
    }
    return scan_blanks(rest);
}

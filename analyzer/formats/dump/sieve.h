/* Tells in one pass which groups of words a line may have, as most lines of a log have none. */
#pragma once

#include <stdint.h>
#include <string.h>

enum {
    SIEVE_BITS = 14,
    SIEVE_GROUPS = 16,
};

struct sieve {
    uint16_t groups[1 << SIEVE_BITS];
};

static inline uint32_t sieve_slot(const char *text)
{
    uint32_t start = 0;
    memcpy(&start, text, sizeof start);
    return start * UINT32_C(0x9e3779b1) >> (32 - SIEVE_BITS);
}

/** Only the first four bytes of @word count, and it must have that many. */
static inline void sieve_add(struct sieve *sieve, const char *word, unsigned group)
{
    sieve->groups[sieve_slot(word)] |= (uint16_t)(1U << group);
}

/** A bit for each group that has a word in @line, and now and then for one that has not. */
static inline unsigned sieve_line(const struct sieve *sieve, const char *line)
{
    unsigned groups = 0;
    size_t length = strlen(line);
    for (size_t at = 0; at + sizeof(uint32_t) <= length; at++)
        groups |= sieve->groups[sieve_slot(line + at)];
    return groups;
}

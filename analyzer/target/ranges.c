#include "target/ranges.h"

#include <string.h>

enum {
    DIGIT_BITS = 14, /* two passes then cover the code of the largest programs */
    DIGITS = 1 << DIGIT_BITS,
    FEW_RANGES = 1024,
};

static remote_addr start_of(const void *range)
{
    return *(const remote_addr *)range;
}

static int compare_starts(const void *left, const void *right)
{
    return (start_of(left) > start_of(right)) - (start_of(left) < start_of(right));
}

static void distribute(const char *from, char *to, size_t count, size_t size, unsigned shift)
{
    guint places[DIGITS + 1] = {};
    for (size_t i = 0; i < count; i++)
        places[(start_of(from + i * size) >> shift) % DIGITS + 1]++;
    for (size_t digit = 0; digit < DIGITS; digit++)
        places[digit + 1] += places[digit];
    for (size_t i = 0; i < count; i++)
        memcpy(to + places[(start_of(from + i * size) >> shift) % DIGITS]++ * size, from + i * size,
               size);
}

/* By radix: comparing the symbols of a large library took longer than reading the stacks. */
void ranges_sort(GArray *ranges)
{
    if (ranges->len < FEW_RANGES) {
        g_array_sort(ranges, compare_starts);
        return;
    }
    size_t size = g_array_get_element_size(ranges);
    remote_addr differing = 0;
    for (size_t i = 0; i < ranges->len; i++)
        differing |= start_of(ranges->data + i * size) ^ start_of(ranges->data);
    g_autofree char *spare = g_malloc_n(ranges->len, size);
    // Two passes a round bring the elements back where they were.
    for (unsigned shift = 0; shift < 64 && differing >> shift; shift += 2 * DIGIT_BITS) {
        distribute(ranges->data, spare, ranges->len, size, shift);
        distribute(spare, ranges->data, ranges->len, size, MIN(shift + DIGIT_BITS, 63));
    }
}

void *ranges_last_from(const GArray *ranges, remote_addr address)
{
    size_t size = g_array_get_element_size((GArray *)ranges);
    remote_addr *found = nullptr;
    for (size_t low = 0, high = ranges->len; low < high;) {
        size_t middle = (low + high) / 2;
        remote_addr *bounds = (remote_addr *)(void *)(ranges->data + middle * size);
        if (bounds[0] <= address) {
            found = bounds;
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return found;
}

void *ranges_find(const GArray *ranges, remote_addr address)
{
    remote_addr *bounds = ranges_last_from(ranges, address);
    return bounds && address < bounds[1] ? bounds : nullptr;
}

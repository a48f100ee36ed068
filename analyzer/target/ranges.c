#include "target/ranges.h"

static int compare_starts(const void *left, const void *right)
{
    remote_addr a = *(const remote_addr *)left;
    remote_addr b = *(const remote_addr *)right;
    return (a > b) - (a < b);
}

void ranges_sort(GArray *ranges)
{
    g_array_sort(ranges, compare_starts);
}

void *ranges_find(const GArray *ranges, remote_addr address)
{
    size_t size = g_array_get_element_size((GArray *)ranges);
    remote_addr *found = NULL;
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
    return found && address < found[1] ? found : NULL;
}

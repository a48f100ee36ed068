#include "runtime/cpython/paths.h"

#include <string.h>

#include "model/snapshot.h"
#include "runtime/cpython/containers.h"

static remote_addr follow(struct objects *objects, char *const *steps, size_t count,
                          struct origin origin)
{
    remote_addr at = origin.object;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 && origin.frame)
            at = frame_variable(objects, origin.frame, steps[i]);
        else if (g_ascii_isdigit(*steps[i]))
            at = item_at(objects, at, g_ascii_strtoull(steps[i], nullptr, 10));
        else if (shape_of(objects, at) == SHAPE_DICT)
            at = dict_get(objects, at, steps[i]) ?: attribute_get(objects, at, steps[i]);
        else
            at = attribute_get(objects, at, steps[i]);
        at = see_through(objects, at);
    }
    return at;
}

remote_addr python_path_object(struct objects *objects, const struct path *path,
                               struct origin origin)
{
    for (; path; path = path->otherwise) {
        char **steps = path->left.steps;
        remote_addr found = steps ? follow(objects, steps, g_strv_length(steps), origin) : 0;
        if (is_something(objects, found))
            return found;
    }
    return 0;
}

static bool read_operand(struct objects *objects, const struct path_operand *operand,
                         struct origin origin, int64_t *value)
{
    *value = operand->constant;
    if (!operand->steps)
        return true;
    size_t count = g_strv_length(operand->steps);
    if (count > 0 && strcmp(operand->steps[count - 1], "length") == 0) {
        *value = length_of(objects, follow(objects, operand->steps, count - 1, origin));
        return *value >= 0;
    }
    if (!int_read(objects, follow(objects, operand->steps, count, origin), value))
        return false;
    if (operand->bit_count)
        *value = (int64_t)((uint64_t)*value >> operand->low_bit &
                           UINT64_MAX >> (64 - operand->bit_count));
    return true;
}

int64_t python_path_count(struct objects *objects, const struct path *path, struct origin origin)
{
    for (; path; path = path->otherwise) {
        int64_t left = 0;
        int64_t right = 0;
        if (read_operand(objects, &path->left, origin, &left) &&
            read_operand(objects, &path->right, origin, &right))
            return MAX(path_combine(path->operation, left, right), UNKNOWN);
    }
    return UNKNOWN;
}

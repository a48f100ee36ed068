/* The glob matcher against GLib's, which it stands in for. */
#include "base/glob.h"
#include "support/test.h"

static char *random_text(GRand *random, const char *const *pieces, int kinds)
{
    GString *text = g_string_new(nullptr);
    for (int left = g_rand_int_range(random, 0, 7); left > 0; left--)
        g_string_append(text, pieces[g_rand_int_range(random, 0, kinds)]);
    return g_string_free(text, FALSE);
}

static void it_agrees_with_glib(void **)
{
    static const char *const pieces[] = {"a", "b", "é", "*", "?"};
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int round = 0; round < 100000; round++) {
        g_autofree char *glob = random_text(random, pieces, 5);
        g_autofree char *name = random_text(random, pieces, 4);
        if (glob_matches(glob, name) != (bool)g_pattern_match_simple(glob, name))
            fail_msg("they differ on \"%s\" for \"%s\"", glob, name);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(it_agrees_with_glib)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

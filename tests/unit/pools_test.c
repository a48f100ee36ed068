/* How threads are grouped into pools, and what those are called. */
#include "catalog/load.h"
#include "unit/scene.h"

/* Threads are parted by "|". Those after a "+" work for one new executor. */
static const char *cast;

static void build(struct scene *scene)
{
    g_auto(GStrv) groups = g_strsplit(cast, "+", -1);
    for (char **group = groups; *group; group++) {
        g_auto(GStrv) names = g_strsplit(*group, "|", -1);
        struct executor *pool = group == groups ? nullptr : scene_pool(scene, 4, 0);
        for (char **name = names; *name; name++) {
            struct thread *thread = pool ? scene_worker(scene, pool, "", THREAD_WAITING, nullptr)
                                         : scene_thread(scene, "", THREAD_TIMED_WAITING, IN_SLEEP);
            thread->name = names_string(scene->names, *name);
        }
    }
}

static void list_pools(const struct verdict *verdict, void *list)
{
    FOR_EACH (const struct pool, pool, verdict->diagnosis->pools)
        g_string_append_printf(list, "%s=%u;", pool->name, pool->members->len);
}

static void pools_get_their_names(void **)
{
    const char *cases[][2] = {
        {"pool-1-thread-1|pool-1-thread-2|pool-2-thread-1|main",
         "pool-1-thread=2;pool-2-thread=1;"},
        {"reader #1|reader #2|writer [3]", "reader=2;writer=1;"},
        {"+job-1|job-2+job-3", "job=2;job=1;"},
        {"+web-1|Handling GET /cart|web-3", "web=3;"},
        {"+task runner for 1.0 in stage 7 (id 3)|task runner for 2.0 in stage 7 (id 4)",
         "task runner for=2;"},
    };
    g_autoptr(Rulebook) book = rulebook_load(&(struct rulebook_request){}, nullptr);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GString) list = g_string_new(nullptr);
        cast = cases[i][0];
        scene_play((struct play){book, build, false, 1, false, list_pools, list});
        assert_string_equal(list->str, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(pools_get_their_names)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

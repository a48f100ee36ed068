/* From stacks alone: which other threads could be doing what a pool's workers wait for. */
#include "catalog/load.h"
#include "unit/scene.h"

#define LOOP " java.util.concurrent.ThreadPoolExecutor.runWorker"
#define TASK " java.util.concurrent.FutureTask.run"
#define IN_JOIN "java.util.concurrent.CompletableFuture.waitingGet shop.Orders.summary"

static const struct cast {
    const char *waiter;
    const char *others[2];
    bool starved;
} casts[] =
    {
        {IN_GET, {IN_READ}, true},
        {IN_GET, {IN_READ " java.util.concurrent.FutureTask.runAndReset" LOOP}, true},
        {IN_GET, {IN_READ TASK LOOP}, false},
        {IN_GET, {IN_READ LOOP, IN_READ LOOP}, false},
        {IN_JOIN, {IN_READ}, false},
        {IN_JOIN, {IN_READ " java.util.concurrent.FutureTask.runAndReset" LOOP}, true},
},
  *cast;

static void build(struct scene *scene)
{
    g_autofree char *frames = g_strconcat(cast->waiter, LOOP, nullptr);
    scene_thread(scene, "orders-1", THREAD_WAITING, frames);
    scene_thread(scene, "orders-2", THREAD_WAITING, frames);
    for (size_t i = 0; i < 2 && cast->others[i]; i++)
        scene_thread(scene, i ? "stock-2" : "stock-1", THREAD_RUNNABLE, cast->others[i]);
}

static void check(const struct verdict *verdict, void *)
{
    if (!!scene_finding(verdict, "pool-starved") != cast->starved)
        fail_msg("the verdict on cast %td is wrong", cast - casts);
}

static void background_threads_do_not_hide_starvation(void **)
{
    g_autoptr(Rulebook) book = rulebook_load(&(struct rulebook_request){}, nullptr);
    for (cast = casts; cast < casts + G_N_ELEMENTS(casts); cast++)
        scene_play((struct play){book, build, false, 1, true, check, nullptr});
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(background_threads_do_not_hide_starvation)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

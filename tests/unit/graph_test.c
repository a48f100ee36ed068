/* The wait graph's verdict against a simulation that lets every thread run that can. */
#include "catalog/load.h"
#include "unit/scene.h"

enum {
    WORLDS = 4000,
    THREADS = 7,
    POOLS = 2,
    NEEDS = 2,
};

enum source {
    FROM_THREAD,
    FROM_QUEUE,
    FROM_UNKNOWN,
};

struct actor {
    int pool; /* or -1 */
    int needs;
    bool needs_all;
    bool timed;
    enum source source[NEEDS];
    int target[NEEDS];
};

static struct {
    guint32 seed;
    struct actor actors[THREADS];
    bool can_grow[POOLS];
    unsigned stuck_worlds;
} world;

static void make_world(guint32 seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    world.seed = seed;
    for (int pool = 0; pool < POOLS; pool++)
        world.can_grow[pool] = g_rand_int_range(random, 0, 5) == 0;
    for (int i = 0; i < THREADS; i++) {
        struct actor *actor = &world.actors[i];
        actor->pool = i < POOLS ? i : g_rand_int_range(random, -1, POOLS);
        actor->needs = g_rand_int_range(random, 0, 8) ? g_rand_int_range(random, 1, NEEDS + 1) : 0;
        actor->needs_all = g_rand_boolean(random);
        actor->timed = g_rand_int_range(random, 0, 10) == 0;
        for (int need = 0; need < NEEDS; need++) {
            int draw = g_rand_int_range(random, 0, 9);
            actor->source[need] = draw == 0 ? FROM_UNKNOWN : draw % 2 ? FROM_THREAD : FROM_QUEUE;
            actor->target[need] =
                g_rand_int_range(random, 0, actor->source[need] == FROM_QUEUE ? POOLS : THREADS);
        }
    }
}

static bool is_met(const struct actor *actor, int need, unsigned finished)
{
    int target = actor->target[need];
    if (actor->source[need] != FROM_QUEUE)
        return actor->source[need] == FROM_UNKNOWN || finished >> target & 1;
    bool drained = world.can_grow[target];
    for (int i = 0; i < THREADS; i++)
        drained |= world.actors[i].pool == target && finished >> i & 1;
    return drained;
}

/** Tries every order of events, and returns the threads that finish in any of them. */
static unsigned simulate(void)
{
    bool reachable[1 << THREADS] = {true};
    unsigned ever = 0;
    for (unsigned finished = 0; finished < 1 << THREADS; finished++) {
        for (int i = 0; reachable[finished] && i < THREADS; i++) {
            const struct actor *actor = &world.actors[i];
            int met = 0;
            for (int need = 0; need < actor->needs; need++)
                met += is_met(actor, need, finished);
            if (actor->timed || met == actor->needs || (!actor->needs_all && met > 0)) {
                reachable[finished | 1U << i] = true;
                ever |= 1U << i;
            }
        }
    }
    return ever;
}

static void add_wait(struct scene *scene, const struct actor *actor, struct thread *thread)
{
    const struct snapshot *snapshot = scene->snapshot;
    struct wait *wait = scene_wait(scene, thread, WAIT_FUTURE, (struct wait_edge){});
    wait->needs_all = actor->needs_all;
    thread->wait_timed = actor->timed;
    for (int need = 0; need < actor->needs; need++) {
        struct wait_edge edge = {.certain = true};
        if (actor->source[need] == FROM_THREAD)
            edge.thread = snapshot->threads->pdata[actor->target[need]];
        else if (actor->source[need] == FROM_QUEUE)
            edge.executor = snapshot->executors->pdata[actor->target[need]];
        else
            edge.wait = snapshot_add_wait(scene->snapshot, WAIT_FUTURE, "shop.Unseen");
        wait_add_edge(wait, edge);
    }
}

static void build(struct scene *scene)
{
    struct executor *pools[POOLS];
    for (int pool = 0; pool < POOLS; pool++) {
        pools[pool] = scene_pool(scene, 0, 5);
        pools[pool]->queue_capacity = 10;
        pools[pool]->max = world.can_grow[pool];
    }
    for (const struct actor *actor = world.actors; actor < world.actors + THREADS; actor++) {
        enum thread_state state = actor->needs ? THREAD_WAITING : THREAD_RUNNABLE;
        const char *frames = actor->needs ? IN_GET : IN_WORK;
        if (actor->pool < 0) {
            scene_thread(scene, "loner", state, frames);
            continue;
        }
        scene_worker(scene, pools[actor->pool], actor->pool ? "billing" : "orders", state, frames);
        pools[actor->pool]->core++;
        pools[actor->pool]->max++;
    }
    for (int i = 0; i < THREADS; i++)
        if (world.actors[i].needs)
            add_wait(scene, &world.actors[i], scene->snapshot->threads->pdata[i]);
}

static void compare(const struct verdict *verdict, void *)
{
    unsigned finishing = simulate();
    bool any_stuck = finishing != (1 << THREADS) - 1;
    bool proven_hang = false;
    for (int i = 0; i < THREADS; i++)
        if (verdict->diagnosis->members[i].stuck_for_good == (finishing >> i & 1))
            fail_msg("seed %u: the graph and the simulation differ on thread %d", world.seed, i);
    FOR_EACH_VALUE (const struct episode, episode, verdict->episodes)
        proven_hang |=
            episode->finding->rule->hangs && episode->finding->confidence == CONFIDENCE_PROVEN;
    if (proven_hang != any_stuck)
        fail_msg("seed %u: a hang is %s", world.seed, any_stuck ? "missed" : "made up");
    world.stuck_worlds += any_stuck;
}

static void proofs_agree_with_simulation(void **)
{
    g_autoptr(Rulebook) book = rulebook_load(&(struct rulebook_request){}, nullptr);
    for (guint32 seed = 0; seed < WORLDS; seed++) {
        make_world(seed);
        scene_play((struct play){.book = book, .build = build, .samples = 1, .check = compare});
    }
    assert_in_range(world.stuck_worlds, WORLDS / 10, WORLDS * 9 / 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(proofs_agree_with_simulation)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

/* Made-up samples, taken through the real analysis and rules. */
#pragma once

#include "model/verdict.h"
#include "support/test.h"

#define SCENE_INTERVAL_NS (250 * NS_PER_MS)

#define IN_GET "java.util.concurrent.FutureTask.get shop.Orders.summary"
#define IN_READ "sun.nio.ch.NioSocketImpl.read shop.Stock.fetch"
#define IN_WORK "shop.Orders.price shop.Orders.summary"
#define IN_SLEEP "java.lang.Thread.sleep shop.Orders.retry shop.Orders.summary"

struct scene {
    struct names *names;
    struct snapshot *snapshot; /* the one being made */
    unsigned sample;           /* from 0 */
    bool sick;
};

/** @frames are functions, innermost first, with spaces between them. */
struct thread *scene_thread(struct scene *scene, const char *name, enum thread_state state,
                            const char *frames);

/** A fixed pool with an unbounded queue, and no workers yet. */
struct executor *scene_pool(struct scene *scene, int size, int queued);

/** A worker named "PREFIX-N" that has used no CPU. With nullptr @frames it is idle. */
struct thread *scene_worker(struct scene *scene, struct executor *pool, const char *prefix,
                            enum thread_state state, const char *frames);

/** Makes @thread wait for something new, which @edge could end unless it is empty. */
struct wait *scene_wait(struct scene *scene, struct thread *thread, enum wait_kind kind,
                        struct wait_edge edge);

struct play {
    const struct rulebook *book;
    void (*build)(struct scene *scene);
    bool sick;
    unsigned samples;
    bool blind; /* the source shows only names, states and stacks */
    /** Given the verdict after the last sample. */
    void (*check)(const struct verdict *verdict, void *context);
    void *context;
};

void scene_play(struct play play);

const struct finding *scene_finding(const struct verdict *verdict, const char *rule);

/* Each lookup makes a slow call while it holds the cache's lock. The healthy twin lets go first. */
#include "work_queue.h"

static pthread_mutex_t cache = PTHREAD_MUTEX_INITIALIZER;

static FRAME void fetch_price(void)
{
    usleep(80000);
    NO_TAIL_CALL();
}

static void look_up_under_lock(void)
{
    pthread_mutex_lock(&cache);
    fetch_price();
    pthread_mutex_unlock(&cache);
}

static void look_up_then_lock(void)
{
    fetch_price();
    pthread_mutex_lock(&cache);
    pthread_mutex_unlock(&cache);
}

int main(int, char **argv)
{
    serve("price-worker", 8, mode_is(argv, "healthy") ? look_up_then_lock : look_up_under_lock,
          40000);
}

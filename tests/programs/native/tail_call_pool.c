/* Each job ends in a sleep, and so leaves no frame. The healthy twin's loop sleeps itself. */
#include "sample.h"

static void encode(void)
{
    usleep(50000);
}

static void (*volatile job)(void);

static void *take_jobs(void *number)
{
    for (;;) {
        if (job)
            job();
        else
            usleep(50000);
    }
    return number;
}

int main(int, char **argv)
{
    job = mode_is(argv, "healthy") ? nullptr : encode;
    for (int i = 1; i <= 4; i++)
        start_worker("encoder", i, take_jobs);
    ready_until_end();
}

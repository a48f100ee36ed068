/* Reports arrive faster than four workers render them. The healthy twin gets fewer. */
#include "work_queue.h"

static void render_report(void)
{
    usleep(50000);
    NO_TAIL_CALL();
}

int main(int, char **argv)
{
    serve("report-worker", 4, render_report, mode_is(argv, "healthy") ? 40000 : 5000);
}

/* Runs a command that any process of its user may read, even under Yama's ptrace_scope=1, and that
 * dies with its parent. Both settings outlive exec. */
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    if (argc < 2) {
        fputs("usage: traceable COMMAND [ARGUMENT...]\n", stderr);
        return 2;
    }
    prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY); // Fails without Yama, where nothing needs it.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    execvp(argv[1], argv + 1);
    perror(argv[1]);
    return 127;
}

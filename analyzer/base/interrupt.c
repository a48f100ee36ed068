#include "base/interrupt.h"

#include <poll.h>
#include <signal.h>

#include "base/clock.h"

static volatile sig_atomic_t interrupted; // a handler can reach nothing but a global

static void note_signal(int)
{
    interrupted = true;
}

void interrupt_catch(void)
{
    struct sigaction action = {.sa_handler = note_signal,
                               .sa_flags = (int)(SA_RESTART | SA_RESETHAND)};
    struct sigaction hangup;
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
    if (sigaction(SIGHUP, nullptr, &hangup) == 0 &&
        hangup.sa_handler != SIG_IGN) // or it is under nohup
        sigaction(SIGHUP, &action, nullptr);
}

bool interrupt_sleep_until(int64_t deadline_ns)
{
    // Blocked until ppoll(), so that none can come between the test and the sleep.
    sigset_t all;
    sigset_t usual;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &usual);
    for (int64_t left_ns = 0; !interrupted && (left_ns = deadline_ns - clock_now_ns()) > 0;)
        ppoll(nullptr, 0, &(struct timespec){left_ns / NS_PER_S, left_ns % NS_PER_S}, &usual);
    pthread_sigmask(SIG_SETMASK, &usual, nullptr);
    return !interrupted;
}

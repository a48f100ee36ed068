/* Makes each call that a stop would disturb: blocked for good, or over and over between spells of
 * computing. For each line of input it prints how many were disturbed, and the signals it got. */
#include <errno.h>
#include <fcntl.h>
#include <linux/aio_abi.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <time.h>

#include "sample.h"

enum {
    LARGE = 1 << 20,
};

static atomic_long disturbed;
static atomic_long signals;
static char large[LARGE];
static int busy_pipe[2];

/* With @option, a timeout far away: only then does a stop make the call fail. */
static int quiet_socket(int option)
{
    int ends[2];
    socketpair(AF_UNIX, SOCK_STREAM, 0, ends);
    if (option)
        setsockopt(ends[0], SOL_SOCKET, option, &(struct timeval){9999, 0}, sizeof(struct timeval));
    send(ends[1], large, option ? 0 : 10, 0);
    return ends[0];
}

static long block_in(intptr_t call)
{
    struct epoll_event event;
    struct io_event done;
    aio_context_t context = 0;
    sigset_t unused;
    int ends[2];
    char small[100];
    sigemptyset(&unused);
    sigaddset(&unused, SIGUSR2);
    switch (call) {
    case 0:
        return epoll_wait(epoll_create1(0), &event, 1, -1);
    case 1:
        return epoll_pwait(epoll_create1(0), &event, 1, 9999999, nullptr);
    case 2:
        return syscall(SYS_rt_sigtimedwait, &unused, nullptr, nullptr, 8);
    case 3:
        return syscall(SYS_io_setup, 1, &context) == 0
                   ? syscall(SYS_io_getevents, context, 1, 1, &done, nullptr)
                   : pause();
    case 4:
        return recv(quiet_socket(SO_RCVTIMEO), small, sizeof small, 0);
    case 5:
        return read(quiet_socket(SO_RCVTIMEO), small, sizeof small);
    case 6:
        return send(quiet_socket(SO_SNDTIMEO), large, LARGE, 0);
    case 7:
        return recv(quiet_socket(0), small, sizeof small, MSG_WAITALL);
    default:
        return pipe(ends) == 0 ? write(ends[1], large, LARGE) : -1;
    }
}

static void *block_for_good(void *call)
{
    block_in((intptr_t)call);
    disturbed++;
    return call;
}

static void compute_for(long ns)
{
    struct timespec start;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &start);
    do
        clock_gettime(CLOCK_MONOTONIC, &now);
    while ((now.tv_sec - start.tv_sec) * 1000000000 + now.tv_nsec - start.tv_nsec < ns);
}

static void *poll_busily(void *number)
{
    for (int fd = epoll_create1(0);; compute_for(300000))
        disturbed += epoll_wait(fd, &(struct epoll_event){}, 1, 1) < 0;
    return number;
}

static void *write_busily(void *number)
{
    for (;; compute_for(1000000), usleep(2000))
        disturbed += write(busy_pipe[1], large, LARGE) != LARGE;
    return number;
}

static void *drain(void *number)
{
    static char sink[LARGE];
    while (read(busy_pipe[0], sink, LARGE) > 0) {
    }
    return number;
}

static void count_signal(int)
{
    signals++;
}

static void *take_signals(void *number)
{
    sigset_t none;
    sigemptyset(&none);
    for (;;)
        sigsuspend(&none);
    return number;
}

int main(void)
{
    sigset_t counted;
    sigemptyset(&counted);
    sigaddset(&counted, SIGRTMIN);
    pthread_sigmask(SIG_BLOCK, &counted, nullptr);
    signal(SIGRTMIN, count_signal);
    if (pipe(busy_pipe) != 0)
        return 1;
    for (intptr_t call = 0; call <= 8; call++)
        start_worker("blocked", call, block_for_good);
    start_worker("poller", 1, poll_busily);
    start_worker("writer", 1, write_busily);
    start_worker("drain", 1, drain);
    start_worker("signals", 1, take_signals);
    setlinebuf(stdout);
    puts("ready");
    for (char line[16]; fgets(line, sizeof line, stdin);)
        printf("counts %ld %ld\n", (long)disturbed, (long)signals);
    _exit(0);
}

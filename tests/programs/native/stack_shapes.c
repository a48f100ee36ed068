/* Threads blocked in assorted calls, under assorted frames. Each is named after its wait, and its
 * stack holds wait_in_NAME, middle_frame and thread_main. */
#include <alloca.h>
#include <arpa/inet.h>
#include <poll.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/epoll.h>

#include "sample.h"

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_rwlock_t rwlock = PTHREAD_RWLOCK_INITIALIZER;
static pthread_t main_thread;
static int listener;
static volatile size_t alloca_bytes = 3000;

#define WAIT(name, ...)                                                                            \
    static FRAME void wait_in_##name(void)                                                         \
    {                                                                                              \
        for (;;) {                                                                                 \
            __VA_ARGS__;                                                                           \
        }                                                                                          \
    }

static inline __attribute__((always_inline)) void inlined_pause(void)
{
    pause();
}

static FRAME void handle_signal(int)
{
    for (;;)
        pause();
}

static int listen_on_loopback(struct sockaddr_in *address)
{
    socklen_t length = sizeof *address;
    *address = (struct sockaddr_in){.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int fd = socket(AF_INET, SOCK_STREAM, 0);
    // Without a network, as in a namespace of its own, these threads wait in other calls.
    if (bind(fd, (struct sockaddr *)address, length) != 0 || listen(fd, 1) != 0 ||
        getsockname(fd, (struct sockaddr *)address, &length) != 0)
        return -1;
    return fd;
}

WAIT(mutex, pthread_mutex_lock(&mutex))
WAIT(timedlock, pthread_mutex_timedlock(&mutex, &(struct timespec){time(nullptr) + 9999, 0}))
WAIT(rdlock, pthread_rwlock_rdlock(&rwlock))
WAIT(wrlock, pthread_rwlock_wrlock(&rwlock))
WAIT(stream, flockfile(stderr))
WAIT(join, pthread_join(main_thread, nullptr))
WAIT(cond, pthread_mutex_t own = PTHREAD_MUTEX_INITIALIZER;
     pthread_cond_t never = PTHREAD_COND_INITIALIZER; pthread_mutex_lock(&own);
     pthread_cond_wait(&never, &own))
WAIT(sem, sem_t empty; sem_init(&empty, 0, 0); sem_wait(&empty))
WAIT(epoll, epoll_wait(epoll_create1(0), &(struct epoll_event){}, 1, -1))
WAIT(poll, poll(nullptr, 0, -1))
WAIT(sleep, sleep(9999))
WAIT(accept, if (accept(listener, nullptr, nullptr) < 0) pause())
WAIT(read, int ends[2]; char byte; if (pipe(ends) != 0 || read(ends[0], &byte, 1) < 0) abort())
WAIT(alloca, char *volatile room = alloca(alloca_bytes); room[0] = 0; pause())
WAIT(aligned, _Alignas(256) volatile char room[512]; room[0] = 0; room[1] = room[0]; pause())
WAIT(inlined, inlined_pause())
WAIT(handler, raise(SIGUSR1))

static const struct shape {
    const char *name;
    void (*wait)(void);
} shapes[] = {
#define SHAPE(name) {#name, wait_in_##name}
    SHAPE(mutex),   SHAPE(timedlock), SHAPE(rdlock),
    SHAPE(wrlock),  SHAPE(stream),    SHAPE(join),
    SHAPE(cond),    SHAPE(sem),       SHAPE(epoll),
    SHAPE(poll),    SHAPE(sleep),     SHAPE(accept),
    SHAPE(read),    SHAPE(alloca),    SHAPE(aligned),
    SHAPE(inlined), SHAPE(handler),   {"lost", wait_in_alloca},
};

static FRAME void middle_frame(const struct shape *shape)
{
    // A frame whose size varies is found only from a direct call to it.
    if (strcmp(shape->name, "alloca") == 0)
        wait_in_alloca();
    if (strcmp(shape->name, "aligned") == 0)
        wait_in_aligned();
    shape->wait();
    NO_TAIL_CALL();
}

static void *thread_main(void *shape)
{
    pthread_setname_np(pthread_self(), ((const struct shape *)shape)->name);
    middle_frame(shape);
    NO_TAIL_CALL();
    return nullptr;
}

int main(void)
{
    listener = listen_on_loopback(&(struct sockaddr_in){});
    main_thread = pthread_self();
    signal(SIGUSR1, handle_signal);
    pthread_mutex_lock(&mutex);
    pthread_rwlock_wrlock(&rwlock);
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        pthread_t thread;
        flockfile(stderr);
        pthread_create(&thread, nullptr, thread_main, (void *)&shapes[i]);
    }
    ready_until_end();
}

/* A process that is hard to read in the way that its mode names. Two workers always wait. */
#include <arpa/inet.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>

#include "sample.h"

enum {
    UNTOUCHED_BYTES = 64 << 20,
    STACK_BYTES = 256 << 10,
};

static volatile unsigned long progress;

static FRAME void *wait_quietly(void *number)
{
    for (;;)
        pause();
    return number;
}

static FRAME void *spin(void *number)
{
    for (;;)
        progress++;
    return number;
}

static pthread_mutex_t gates[2] = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER};

static void *wait_at_gate(void *number)
{
    pthread_mutex_lock(&gates[(intptr_t)number]);
    return number;
}

static void *end_soon(void *number)
{
    usleep(200);
    return number;
}

static void *churn(void *number)
{
    for (;;)
        pthread_join(start_worker("brief", 1, end_soon), nullptr);
    return number;
}

static int hold_parent(void *unused)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    wait_quietly(unused);
    return 0;
}

/* The parent of a vfork sleeps uninterruptibly until its child ends. */
static FRAME void *sleep_deeply(void *number)
{
    static _Alignas(16) char stack[STACK_BYTES];
    clone(hold_parent, stack + sizeof stack, CLONE_VM | CLONE_VFORK | SIGCHLD, nullptr);
    return number;
}

static FRAME void *crash(void *number)
{
    *(volatile int *)number = 0;
    return number;
}

static FRAME void *ask_silent_server(void *number)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t length = sizeof address;
    int server = socket(AF_INET, SOCK_STREAM, 0);
    int client = socket(AF_INET, SOCK_STREAM, 0);
    if (bind(server, (struct sockaddr *)&address, length) != 0 || listen(server, 1) != 0 ||
        getsockname(server, (struct sockaddr *)&address, &length) != 0 ||
        connect(client, (struct sockaddr *)&address, length) != 0 ||
        accept(server, nullptr, nullptr) < 0)
        abort();
    recv(client, &address, 1, 0);
    return number;
}

/* A stack just below shared memory, whose pages come into being if anyone reads them. */
static void start_below_shared_memory(void)
{
    char *area = mmap(nullptr, STACK_BYTES + UNTOUCHED_BYTES, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mmap(area + STACK_BYTES, UNTOUCHED_BYTES, PROT_READ | PROT_WRITE,
             MAP_SHARED | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == MAP_FAILED)
        abort();
    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstack(&attributes, area, STACK_BYTES);
    pthread_create(&thread, &attributes, wait_quietly, nullptr);
}

int main(int, char **argv)
{
    static const struct {
        const char *mode;
        void *(*body)(void *);
    } extras[] = {{"spin", spin},
                  {"churn", churn},
                  {"disk-sleep", sleep_deeply},
                  {"crash", crash},
                  {"socket", ask_silent_server}};
    start_worker("worker", 1, wait_quietly);
    start_worker("worker", 2, wait_quietly);
    for (size_t i = 0; i < sizeof extras / sizeof *extras; i++)
        if (mode_is(argv, extras[i].mode))
            start_worker(extras[i].mode, 0, extras[i].body);
    for (int i = 0; i < 2 && mode_is(argv, "parked"); i++) {
        pthread_mutex_lock(&gates[i]);
        start_worker("helper", i, wait_at_gate);
    }
    if (mode_is(argv, "shared-memory"))
        start_below_shared_memory();
    if (mode_is(argv, "undumpable"))
        prctl(PR_SET_DUMPABLE, 0);
    if (mode_is(argv, "main-exits") && write(STDOUT_FILENO, "ready\n", 6) == 6)
        pthread_exit(nullptr);
    ready_until_end();
}

/* The native half of JniWait.java: two mutexes that its threads take in opposite orders. */
#include <pthread.h>

static pthread_mutex_t devices[2] = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER};

void Java_JniWait_claim(void *environment, void *type, int device);

static __attribute__((noinline)) void claim_device(int device)
{
    pthread_mutex_lock(&devices[device]);
    __asm__ volatile("");
}

void Java_JniWait_claim(void *environment, void *type, int device)
{
    claim_device(device);
    __asm__ volatile("" : : "g"(environment), "g"(type));
}

/* Two transfers take two locks in opposite orders. The healthy twin takes them in one order.
 * The modes rwlock and join close the cycle through those, and in dead-owner the holder exits. */
#include "sample.h"

static pthread_mutex_t accounts[2] = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER};
static pthread_rwlock_t rates = PTHREAD_RWLOCK_INITIALIZER;
static pthread_barrier_t both_hold_one;
static pthread_t first_worker;

static FRAME void *transfer_crosswise(void *number)
{
    intptr_t from = (intptr_t)number - 1;
    pthread_mutex_lock(&accounts[from]);
    pthread_barrier_wait(&both_hold_one);
    pthread_mutex_lock(&accounts[1 - from]);
    return number;
}

static FRAME void *transfer_in_order(void *number)
{
    for (pthread_barrier_wait(&both_hold_one);; usleep(20000)) {
        pthread_mutex_lock(&accounts[0]);
        pthread_mutex_lock(&accounts[1]);
        pthread_mutex_unlock(&accounts[1]);
        pthread_mutex_unlock(&accounts[0]);
    }
    return number;
}

static FRAME void *convert_currency(void *number)
{
    bool converts = (intptr_t)number == 1;
    converts ? pthread_mutex_lock(&accounts[0]) : pthread_rwlock_wrlock(&rates);
    pthread_barrier_wait(&both_hold_one);
    converts ? pthread_rwlock_rdlock(&rates) : pthread_mutex_lock(&accounts[0]);
    return number;
}

static FRAME void *close_account(void *number)
{
    bool closes = (intptr_t)number == 2;
    if (closes)
        pthread_mutex_lock(&accounts[0]);
    pthread_barrier_wait(&both_hold_one);
    closes ? pthread_join(first_worker, nullptr) : pthread_mutex_lock(&accounts[0]);
    return number;
}

static FRAME void *forget_to_unlock(void *number)
{
    pthread_barrier_wait(&both_hold_one);
    pthread_mutex_lock(&accounts[0]);
    return number;
}

int main(int, char **argv)
{
    void *(*body)(void *) = mode_is(argv, "healthy")      ? transfer_in_order
                            : mode_is(argv, "rwlock")     ? convert_currency
                            : mode_is(argv, "join")       ? close_account
                            : mode_is(argv, "dead-owner") ? forget_to_unlock
                                                          : transfer_crosswise;
    pthread_barrier_init(&both_hold_one, nullptr, 3);
    first_worker = start_worker("transfer", 1, body);
    start_worker("transfer", 2, body);
    pthread_barrier_wait(&both_hold_one);
    usleep(100000);
    ready_until_end();
}

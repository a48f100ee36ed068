/* Each request leaves its context under a pthread key. The healthy twin clears it, and keeps only
 * a buffer. In the mode pile-up, each request makes a key of its own. */
#include "work_queue.h"

enum {
    WORKERS = 4,
    BUFFER_BYTES = 256,
};

static pthread_key_t context_key;
static pthread_key_t buffer_key;

static FRAME void free_request_context(void *context)
{
    free(context);
}

static FRAME void free_buffer(void *buffer)
{
    memset(buffer, 0, BUFFER_BYTES);
    free(buffer);
}

static void handle_and_forget(void)
{
    pthread_setspecific(context_key, strdup("user=s3cr3t"));
}

static void handle_and_clear(void)
{
    if (!pthread_getspecific(buffer_key))
        pthread_setspecific(buffer_key, malloc(BUFFER_BYTES));
    snprintf(pthread_getspecific(buffer_key), BUFFER_BYTES, "request %ld", random());
    handle_and_forget();
    usleep(2000);
    free_request_context(pthread_getspecific(context_key));
    pthread_setspecific(context_key, nullptr);
}

static void handle_with_new_key(void)
{
    pthread_key_t key;
    if (pthread_key_create(&key, free_request_context) == 0)
        pthread_setspecific(key, strdup("user=s3cr3t"));
    usleep(100);
}

int main(int, char **argv)
{
    pthread_key_create(&context_key, free_request_context);
    pthread_key_create(&buffer_key, free_buffer);
    if (mode_is(argv, "pile-up"))
        submit_jobs(600);
    serve("api-worker", WORKERS,
          mode_is(argv, "healthy")   ? handle_and_clear
          : mode_is(argv, "pile-up") ? handle_with_new_key
                                     : handle_and_forget,
          10000);
}

/* A program with Python inside it, and a thread that Python knows nothing of. */
#include <Python.h>
#include <pthread.h>

static void *wait_outside_python(void *unused)
{
    pause();
    return unused;
}

int main(int argc, char **argv)
{
    pthread_t thread;
    pthread_create(&thread, nullptr, wait_outside_python, nullptr);
    return Py_BytesMain(argc, argv);
}

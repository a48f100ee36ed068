// Threads that poll with a sleep or a timed wait. With "sick", the pollers always find work.
#include <future>
#include <string>
#include <thread>

#include <pthread.h>
#include <unistd.h>

using namespace std::chrono_literals;

[[gnu::noinline]] static void resize_image()
{
    std::this_thread::sleep_for(50ms);
}

[[gnu::noinline]] static void worker_loop(bool has_work)
{
    for (;;) {
        if (has_work)
            resize_image();
        else
            std::this_thread::sleep_for(50ms);
    }
}

static void start(std::thread thread, const std::string &name)
{
    pthread_setname_np(thread.native_handle(), name.c_str());
    thread.detach();
}

int main(int argc, char **argv)
{
    const bool sick = argc > 1 && std::string(argv[1]) == "sick";
    std::promise<void> stop;
    const std::shared_future<void> stopped = stop.get_future();
    auto tick = [stopped] {
        while (stopped.wait_for(200ms) == std::future_status::timeout) {
        }
    };
    for (int i = 1; i <= 4; i++) {
        start(std::thread([sick] { worker_loop(sick); }), "poller-" + std::to_string(i));
        start(std::thread(tick), "ticker-" + std::to_string(i));
    }
    char byte = 0;
    if (write(STDOUT_FILENO, "ready\n", 6) == 6)
        while (read(STDIN_FILENO, &byte, 1) > 0) {
        }
    _exit(0);
}

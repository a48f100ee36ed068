// bench_threads THREADS: pools of 50 threads, each about 20 frames deep in one of many call chains
// and one of several waits. For each line of input it prints the longest pause of a 1 ms ticker.
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <future>
#include <poll.h>
#include <thread>

#include "sample.h"

namespace service
{
std::mutex held;
std::atomic<int> arrived;

FRAME void wait_somehow(unsigned route)
{
    std::mutex own;
    std::unique_lock<std::mutex> lock(own);
    std::promise<void> never;
    arrived++;
    for (;;) {
        if (route % 4 == 0)
            std::condition_variable().wait(lock);
        else if (route % 4 == 1)
            never.get_future().wait();
        else if (route % 4 == 2)
            poll(nullptr, 0, -1);
        else
            held.lock();
    }
}

template <int Depth, int Branch> struct Layer {
    static FRAME void handle(unsigned route)
    {
        volatile char locals[32 + 16 * Branch] = {};
        if constexpr (Depth == 0)
            wait_somehow(route);
        else if (route >> Depth % 8 & 1)
            Layer<Depth - 1, 1>::handle(route);
        else
            Layer<Depth - 1, 0>::handle(route);
        locals[0] = locals[1];
    }
};
} // namespace service

static std::atomic<long> longest_pause_us;

static void tick()
{
    using namespace std::chrono;
    for (auto last = steady_clock::now();;) {
        usleep(1000);
        auto now = steady_clock::now();
        longest_pause_us = std::max<long>(longest_pause_us, (now - last) / microseconds(1));
        last = now;
    }
}

int main(int argc, char **argv)
{
    const int threads = argc > 1 ? std::stoi(argv[1]) : 200;
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 64 << 10);
    pthread_setattr_default_np(&small);
    service::held.lock();
    for (int i = 0; i < threads; i++) {
        std::thread worker([i] { service::Layer<14, 0>::handle(i); });
        const std::string name = "pool" + std::to_string(i / 50) + "-" + std::to_string(i % 50);
        pthread_setname_np(worker.native_handle(), name.c_str());
        worker.detach();
    }
    while (service::arrived < threads)
        usleep(1000);
    std::thread(tick).detach();
    setlinebuf(stdout);
    puts("ready");
    for (char line[64]; scanf("%63s", line) == 1;)
        printf("%s %.1f\n", line, double(longest_pause_us.exchange(0)) / 1000);
    _exit(0);
}

// Each order waits for a subtask that it gave to its own pool. The healthy twin gives those to a
// second pool. In the mode unnamed, the threads have no names.
#include <condition_variable>
#include <functional>
#include <future>
#include <queue>
#include <thread>

#include "sample.h"

class ThreadPool
{
  public:
    ThreadPool(const char *name, int workers)
    {
        for (int i = 1; i <= workers; i++) {
            std::thread worker([this] {
                for (;;) {
                    std::unique_lock<std::mutex> lock(mutex);
                    arrived.wait(lock, [this] { return !tasks.empty(); });
                    const std::function<void()> task = std::move(tasks.front());
                    tasks.pop();
                    lock.unlock();
                    task();
                }
            });
            if (name)
                pthread_setname_np(worker.native_handle(), (name + std::to_string(i)).c_str());
            worker.detach();
        }
    }

    template <typename Task> std::future<void> submit(Task task)
    {
        auto packaged = std::make_shared<std::packaged_task<void()>>(std::move(task));
        std::future<void> result = packaged->get_future();
        const std::lock_guard<std::mutex> lock(mutex);
        tasks.emplace([packaged] { (*packaged)(); });
        arrived.notify_one();
        return result;
    }

  private:
    std::mutex mutex;
    std::condition_variable arrived;
    std::queue<std::function<void()>> tasks;
};

int main(int, char **argv)
{
    const bool healthy = mode_is(argv, "healthy");
    ThreadPool orders(mode_is(argv, "unnamed") ? nullptr : "order-worker-", 4);
    ThreadPool &prices = healthy ? *new ThreadPool("price-worker-", 8) : orders;
    std::promise<void> all_queued;
    const std::shared_future<void> start = all_queued.get_future();
    auto place_order = [&] {
        start.wait();
        prices.submit([] { usleep(20000); }).get();
    };
    for (int i = 0; i < 8; i++)
        orders.submit(place_order);
    all_queued.set_value();
    std::thread([&] {
        for (; healthy; usleep(20000))
            orders.submit(place_order);
    }).detach();
    usleep(100000);
    ready_until_end();
}

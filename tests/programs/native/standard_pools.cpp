/*
 * Pools that are made of the standard library's newer parts.
 *
 *   idle        a pool for each way to wait for work, and no work
 *   healthy     tasks that wait, in each way, for subtasks on a second pool
 *   mailboxes   closures that are the bodies of threads or their sources, and tasks that are
 * consumers, all idle compute     a job that is meant to keep all of its threads busy latch,
 * future, shared-future, atomic, semaphore, condition tasks that wait in that way for subtasks on
 * their own pool scoped-lock, shared-mutex, join deadlocks
 */
#include <atomic>
#include <barrier>
#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <latch>
#include <mutex>
#include <semaphore>
#include <shared_mutex>
#include <string>
#include <thread>
#include <vector>

#include "sample.h"

using namespace std::chrono_literals;

namespace
{

constexpr int WORKERS = 3;

template <typename Body> void start_threads(const std::string &name, int count, Body body)
{
    for (int number = 1; number <= count; number++) {
        auto *thread = new std::jthread(body, number);
        pthread_setname_np(thread->native_handle(), (name + "-" + std::to_string(number)).c_str());
    }
}

class Executor
{
  public:
    explicit Executor(const std::string &name)
    {
        start_threads(name, WORKERS, [this](const std::stop_token &stop, int) { serve(stop); });
    }

    void post(std::function<void()> task)
    {
        const std::scoped_lock guard(mutex);
        tasks.push_back(std::move(task));
        posted.release();
    }

  private:
    void serve(const std::stop_token &stop)
    {
        while (!stop.stop_requested()) {
            posted.acquire();
            std::unique_lock guard(mutex);
            auto task = std::move(tasks.front());
            tasks.pop_front();
            guard.unlock();
            task();
        }
    }

    std::mutex mutex;
    std::deque<std::function<void()>> tasks;
    std::counting_semaphore<> posted{0};
};

void await_latch(Executor &executor)
{
    auto done = std::make_shared<std::latch>(1);
    executor.post([done] { done->count_down(); });
    done->wait();
}

void await_future(Executor &executor)
{
    auto result = std::make_shared<std::promise<int>>();
    auto future = result->get_future();
    executor.post([result] { result->set_value(1); });
    future.get();
}

void await_shared_future(Executor &executor)
{
    auto task = std::make_shared<std::packaged_task<void()>>([] {});
    auto future = task->get_future().share();
    executor.post([task] { (*task)(); });
    future.wait();
}

void await_atomic(Executor &executor)
{
    auto done = std::make_shared<std::atomic<bool>>();
    executor.post([done] {
        *done = true;
        done->notify_one();
    });
    done->wait(false);
}

void await_semaphore(Executor &executor)
{
    auto done = std::make_shared<std::binary_semaphore>(0);
    executor.post([done] { done->release(); });
    done->acquire();
}

void await_condition(Executor &executor)
{
    struct Reply {
        std::mutex mutex;
        std::condition_variable arrived;
        bool done = false;
    };
    auto reply = std::make_shared<Reply>();
    executor.post([reply] {
        const std::scoped_lock guard(reply->mutex);
        reply->done = true;
        reply->arrived.notify_one();
    });
    std::unique_lock guard(reply->mutex);
    reply->arrived.wait(guard, [&] { return reply->done; });
}

constexpr std::pair<const char *, void (*)(Executor &)> awaits[] = {
    {"latch", await_latch},
    {"future", await_future},
    {"shared-future", await_shared_future},
    {"atomic", await_atomic},
    {"semaphore", await_semaphore},
    {"condition", await_condition}};

void starve(void (*await)(Executor &))
{
    static Executor orders("order");
    static std::barrier all_taken(WORKERS + 1);
    for (int i = 0; i < WORKERS; i++)
        orders.post([await] {
            all_taken.arrive_and_wait();
            await(orders);
        });
    all_taken.arrive_and_wait();
}

void flow()
{
    static Executor orders("order");
    static Executor prices("price");
    start_threads("client", 1, [](int) {
        for (;; std::this_thread::sleep_for(20ms))
            for (const auto &[name, await] : awaits)
                orders.post([await] { await(prices); });
    });
}

void idle()
{
    static const Executor executor("semaphore");
    static std::counting_semaphore<> permits(0);
    static const std::atomic<int> small;
    static const std::atomic<long> wide;
    static const std::atomic_flag flag;
    static std::mutex mutex;
    static std::condition_variable_any changed;
    static std::barrier round(WORKERS + 1);
    start_threads("timed", WORKERS, [](int) {
        while (!permits.try_acquire_for(1h)) {
        }
    });
    start_threads("small", WORKERS, [](int) { small.wait(0); });
    start_threads("wide", WORKERS, [](int) { wide.wait(0); });
    start_threads("flag", WORKERS, [](int) { flag.wait(false); });
    start_threads("barrier", WORKERS, [](int) { round.arrive_and_wait(); });
    start_threads("stoppable", WORKERS, [](std::stop_token stop, int) {
        std::unique_lock guard(mutex);
        changed.wait(guard, std::move(stop), [] { return false; });
    });
}

std::atomic<std::deque<std::string> *> latest_mailbox;

FRAME void consume()
{
    std::mutex mutex;
    std::condition_variable arrived;
    std::deque<std::string> messages;
    latest_mailbox = &messages;
    for (;;) {
        std::unique_lock guard(mutex);
        arrived.wait(guard, [&] { return !messages.empty(); });
        puts(messages.front().c_str());
        messages.pop_front();
    }
}

FRAME void await_shutdown()
{
    std::binary_semaphore(0).acquire();
}

FRAME void run_body(const std::function<void()> &body)
{
    body();
    NO_TAIL_CALL();
}

FRAME void pull_from(const std::function<int()> &next)
{
    for (;;)
        printf("%d\n", next());
}

void mailboxes()
{
    static Executor consumers("consumer");
    for (int i = 0; i < WORKERS; i++)
        consumers.post(consume);
    start_threads("actor", WORKERS, [](int) { run_body(consume); });
    start_threads("standby", WORKERS, [](int) { run_body(await_shutdown); });
    start_threads("puller", WORKERS, [](int) {
        std::counting_semaphore<> items{0};
        pull_from([&items] {
            items.acquire();
            return getpid();
        });
    });
}

void compute()
{
    start_threads("solver", 2, [](int) {
        for (volatile unsigned long sum = 0;;)
            sum = sum * 3 + 1;
    });
}

template <typename Mutex> void lock_crosswise()
{
    static Mutex accounts[2];
    static std::latch both_held(2);
    start_threads("transfer", 2, [](int number) {
        const std::scoped_lock from(accounts[number % 2]);
        both_held.arrive_and_wait();
        const std::scoped_lock to(accounts[1 - number % 2]);
    });
}

void join_under_lock()
{
    static std::mutex mutex;
    start_threads("closer", 1, [](int) {
        const std::scoped_lock guard(mutex);
        const std::jthread flusher([] { const std::scoped_lock again(mutex); });
    });
}

} // namespace

int main(int, char **argv)
{
    const std::pair<const char *, void (*)()> others[] = {
        {"idle", idle},
        {"healthy", flow},
        {"mailboxes", mailboxes},
        {"compute", compute},
        {"scoped-lock", lock_crosswise<std::mutex>},
        {"shared-mutex", lock_crosswise<std::shared_mutex>},
        {"join", join_under_lock}};
    for (const auto &[name, await] : awaits)
        if (mode_is(argv, name))
            starve(await);
    for (const auto &[name, start] : others)
        if (mode_is(argv, name))
            start();
    ready_until_end();
}

// Pools of Boost.Asio, libuv, oneTBB and OpenMP that have work now and then. With the argument
// "sick", Asio's workers all wait for tasks in their own queue.
#include <utility> // Boost 1.74 uses it unannounced

#include <boost/asio.hpp>
#include <future>
#include <tbb/global_control.h>
#include <tbb/task_arena.h>
#include <uv.h>

#include "sample.h"

static FRAME void work()
{
    usleep(3000);
    NO_TAIL_CALL();
}

static void starve(boost::asio::thread_pool &pool)
{
    for (int i = 0; i < 8; i++)
        boost::asio::post(pool, [&pool] {
            usleep(20000);
            boost::asio::post(pool, std::packaged_task<void()>(work)).get();
        });
}

// NOLINTNEXTLINE(bugprone-exception-escape): an exception should end the test program
int main(int, char **argv)
{
    boost::asio::thread_pool asio(4);
    tbb::global_control workers(tbb::global_control::max_allowed_parallelism, 5);
    tbb::task_arena arena(4, 0);
    if (mode_is(argv, "sick"))
        starve(asio);
    std::thread([&] {
        for (;; usleep(50000)) {
            uv_work_t request;
            uv_queue_work(uv_default_loop(), &request, [](uv_work_t *) { work(); }, nullptr);
            uv_run(uv_default_loop(), UV_RUN_DEFAULT);
            for (int i = 0; i < 2; i++) {
                boost::asio::post(asio, [] { work(); });
                arena.enqueue([] { work(); });
            }
#pragma omp parallel for num_threads(4)
            for (int i = 0; i < 4; i++)
                work();
        }
    }).detach();
    usleep(300000);
    ready_until_end();
}

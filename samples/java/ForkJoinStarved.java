import java.util.concurrent.*;

/**
 * Fork-join workers block in FutureTask.get for tasks queued in their own pool. Unlike a join, that
 * neither runs the task nor makes the pool add a thread. The twin runs the tasks on another pool.
 */
public class ForkJoinStarved {
    static Executor queries;

    static String quote() throws Exception {
        FutureTask<String> profile = new FutureTask<>(new ProfileQuery("buyer"));
        queries.execute(profile);
        return "quote for " + profile.get();
    }

    public static void main(String[] args) throws Exception {
        boolean sick = Sample.startSick(args);
        ForkJoinPool pricing = new ForkJoinPool(4, pool -> {
            ForkJoinWorkerThread worker = ForkJoinPool.defaultForkJoinWorkerThreadFactory.newThread(pool);
            worker.setName("pricing-worker-" + worker.getId());
            return worker;
        }, null, false);
        queries = sick ? pricing : Sample.fixedPool("profile-worker", 8);
        if (sick) {
            CountDownLatch allBusy = new CountDownLatch(4);
            Sample.submit(pricing, 4, () -> {
                Sample.meet(allBusy);
                return quote();
            });
            Sample.awaitThreads("pricing-worker", 4, "FutureTask.get");
        } else {
            Sample.steady(pricing, 30, ForkJoinStarved::quote);
        }
        Sample.ready();
    }
}

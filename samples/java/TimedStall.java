import java.util.concurrent.*;

/**
 * Workers wait 5 s for tasks in their own queue and give up, and the next requests do the same:
 * a stall that clears and comes back. The twin runs the tasks on another pool.
 */
public class TimedStall {
    static ExecutorService queries;

    static String greeting() throws Exception {
        Future<String> profile = queries.submit(new ProfileQuery("visitor"));
        try {
            return "Hello, " + profile.get(5, TimeUnit.SECONDS);
        } catch (TimeoutException e) {
            profile.cancel(false);
            return "Hello";
        }
    }

    public static void main(String[] args) throws Exception {
        boolean sick = Sample.startSick(args);
        ThreadPoolExecutor pages = Sample.fixedPool("page-worker", 4);
        queries = sick ? pages : Sample.fixedPool("profile-worker", 8);
        if (sick) {
            Sample.every("traffic", 0, () -> {
                for (Future<String> page : Sample.burst(pages, TimedStall::greeting)) {
                    page.get();
                }
            });
            Sample.awaitThreads("page-worker", 4, "FutureTask.get");
        } else {
            Sample.steady(pages, 30, TimedStall::greeting);
        }
        Sample.ready();
    }
}

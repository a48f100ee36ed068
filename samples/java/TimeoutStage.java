import java.util.concurrent.*;

/**
 * Workers join stages queued in their own pool. The joins are untimed, but completeOnTimeout ends
 * them after ten minutes. The twin runs the stages on another pool. Needs JDK 9.
 */
public class TimeoutStage {
    static Executor queries;

    static String greeting() throws ReflectiveOperationException {
        CompletableFuture<String> profile =
                CompletableFuture.supplyAsync(new ProfileQuery("visitor")::call, queries);
        // By reflection, so that the file compiles on JDK 8.
        CompletableFuture.class.getMethod("completeOnTimeout", Object.class, long.class, TimeUnit.class)
                .invoke(profile, "stranger", 10L, TimeUnit.MINUTES);
        return "Hello, " + profile.join();
    }

    public static void main(String[] args) throws Exception {
        boolean sick = Sample.startSick(args);
        if (System.getProperty("java.specification.version").equals("1.8")) {
            Sample.fail("this sample needs JDK 9 or later");
        }
        ThreadPoolExecutor pages = Sample.fixedPool("page-worker", 4);
        queries = sick ? pages : Sample.fixedPool("profile-worker", 8);
        if (sick) {
            Sample.burst(pages, TimeoutStage::greeting);
            Sample.awaitThreads("page-worker", 4, "CompletableFuture.join");
        } else {
            Sample.steady(pages, 30, TimeoutStage::greeting);
        }
        Sample.ready();
    }
}

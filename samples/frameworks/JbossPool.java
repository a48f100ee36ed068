import org.jboss.threads.EnhancedQueueExecutor;

/**
 * All 8 workers of the executor that Undertow, WildFly and Quarkus use hang, and 12 more tasks are
 * queued. The twin's tasks take 100 ms, and the pool keeps up.
 */
public class JbossPool {
    static String lookUpStock(long millis) throws InterruptedException {
        Thread.sleep(millis);
        return "in stock";
    }

    public static void main(String[] args) throws Exception {
        boolean sick = Sample.startSick(args);
        EnhancedQueueExecutor workers = new EnhancedQueueExecutor.Builder()
                .setCorePoolSize(8)
                .setMaximumPoolSize(8)
                .setThreadFactory(Sample.named("default task"))
                .build();
        if (sick) {
            Sample.submit(workers, 20, () -> lookUpStock(Sample.FOREVER));
            Sample.awaitThreads("default task", 8, "JbossPool.lookUpStock");
        } else {
            Sample.steady(workers, 25, () -> lookUpStock(100));
        }
        Sample.ready();
    }
}

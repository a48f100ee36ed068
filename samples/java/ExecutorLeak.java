import java.util.concurrent.*;

/**
 * Each export creates an executor and never shuts it down: 150 sit idle. In mode "unnamed" they have
 * the JDK's default names, pool-1-thread-1 to pool-150-thread-1. The twin shuts each one down.
 */
public class ExecutorLeak {
    static void export(ThreadFactory threads, boolean shutDown) throws Exception {
        ExecutorService executor = Executors.newFixedThreadPool(1, threads);
        executor.submit(() -> "id,total").get();
        if (shutDown) {
            executor.shutdown();
            executor.awaitTermination(1, TimeUnit.MINUTES);
        }
    }

    public static void main(String[] args) throws Exception {
        String mode = Sample.start(args, "unnamed");
        boolean healthy = mode.equals("healthy");
        for (int i = 0; i < 150; i++) {
            export(mode.equals("unnamed") ? Executors.defaultThreadFactory() : Sample.named("export-worker"), healthy);
        }
        if (healthy) {
            Sample.every("traffic", 100, () -> export(Sample.named("export-worker"), true));
        } else {
            Sample.awaitThreads("", 150, "ThreadPoolExecutor.getTask");
        }
        Sample.ready();
    }
}

import java.util.concurrent.*;

/**
 * A periodic task threw once, so its scheduler never runs it again, and nobody is told. Only
 * --scan-heap shows it. In "one-shot" a task that runs once has failed. The twin catches the
 * exception. All have a pool whose workers have timed out, and two that are no longer in use.
 */
public class DeadSchedule {
    static final ScheduledExecutorService SCHEDULER = Executors.newScheduledThreadPool(1, Sample.named("scheduler"));
    static final ThreadPoolExecutor EXPORTS = Sample.pool("export-worker", 0, 7, new ArrayBlockingQueue<>(33));
    static final ExecutorService MIGRATIONS = Sample.fixedPool("migration-worker", 5);
    static Future<?> kept;

    static final class RateRefresher implements Runnable {
        final boolean careful;
        volatile int runs;

        RateRefresher(boolean careful) {
            this.careful = careful;
        }

        void parse() {
            if (++runs == 3) {
                throw new IllegalStateException("no rate for account s3cr3t");
            }
        }

        @Override
        public void run() {
            try {
                parse();
            } catch (IllegalStateException e) {
                if (!careful) {
                    throw e;
                }
            }
        }
    }

    static void abandonPool() {
        Sample.fixedPool("abandoned-worker", 9);
    }

    public static void main(String[] args) throws Exception {
        String mode = Sample.start(args, "one-shot");
        RateRefresher refresher = new RateRefresher(mode.equals("healthy"));
        if (mode.equals("one-shot")) {
            refresher.runs = 2;
            kept = CompletableFuture.runAsync(refresher, SCHEDULER).thenRun(() -> {}).thenRun(() -> {});
        } else {
            kept = SCHEDULER.scheduleAtFixedRate(refresher, 0, 10, TimeUnit.MILLISECONDS);
        }
        EXPORTS.setKeepAliveTime(1, TimeUnit.MILLISECONDS);
        EXPORTS.submit(() -> {}).get();
        MIGRATIONS.shutdown();
        Sample.await("the third run", () -> refresher.runs > 3 || kept.isDone());
        Sample.await("the time-out", () -> EXPORTS.getPoolSize() == 0);
        abandonPool();
        Sample.ready();
    }
}

import java.util.concurrent.*;

/**
 * Images arrive twice as fast as four workers resize them, so the queue grows.
 * The twin is nearly always busy, but keeps up. The further modes are described below.
 */
public class SaturatedPool {
    static final class ResizeImage implements Callable<String> {
        private final long millis;

        ResizeImage(long millis) {
            this.millis = millis;
        }

        @Override
        public String call() throws InterruptedException {
            Thread.sleep(millis);
            return "resized";
        }
    }

    static ThreadPoolExecutor resizers(BlockingQueue<Runnable> queue) {
        return Sample.pool("image-resizer", 4, 4, queue);
    }

    /** Offers far more than the pool can take, and returns once it is full. */
    static void overload(ThreadPoolExecutor pool, RejectedExecutionHandler policy, long taskMillis) {
        pool.setRejectedExecutionHandler(policy);
        Sample.every("uploader", 2, () -> {
            try {
                pool.submit(new ResizeImage(taskMillis));
            } catch (RejectedExecutionException e) {
                // The upload fails.
            }
        });
        Sample.await("a full pool", () -> pool.getActiveCount() == 4 && pool.getQueue().remainingCapacity() == 0);
    }

    public static void main(String[] args) throws Exception {
        String mode = Sample.start(args, "batch", "handoff", "rejecting", "backpressure", "stalled");
        BlockingQueue<Runnable> unbounded = new LinkedBlockingQueue<>();
        switch (mode) {
        case "sick":
            Sample.steady(resizers(unbounded), 25, new ResizeImage(200));
            Sample.await("a backlog", () -> unbounded.size() >= 20);
            break;
        case "healthy":
            Sample.steady(resizers(unbounded), 55, new ResizeImage(200));
            break;
        case "batch": // Healthy: a long queue that drains, though in some seconds nothing completes.
            Sample.submit(resizers(unbounded), 600, new ResizeImage(2000));
            break;
        case "handoff": // Rejects with nothing queued.
            overload(resizers(new SynchronousQueue<>()), new ThreadPoolExecutor.AbortPolicy(), 3000);
            break;
        case "rejecting":
            overload(resizers(new ArrayBlockingQueue<>(100)), new ThreadPoolExecutor.AbortPolicy(), 700);
            break;
        case "backpressure": // As full, but the uploader is slowed down and nothing is lost.
            overload(resizers(new ArrayBlockingQueue<>(100)), new ThreadPoolExecutor.CallerRunsPolicy(), 700);
            break;
        case "stalled":
            Sample.submit(resizers(unbounded), 24, new ResizeImage(Sample.FOREVER));
            break;
        }
        Sample.awaitThreads("image-resizer", 4, "ResizeImage.call");
        Sample.ready();
    }
}

import java.util.concurrent.*;

/**
 * A starved pool behind a tracing layer: each queued future lies inside a wrapper and a lambda,
 * and the thread factory wraps the workers too. The twin runs the queries on a second such pool.
 */
public class WrappedTasks {
    static final class TracedTask implements Runnable {
        private final Runnable delegate;

        TracedTask(Runnable delegate) {
            this.delegate = delegate;
        }

        @Override
        public void run() {
            delegate.run();
        }
    }

    static final class TracingExecutor extends ThreadPoolExecutor {
        private volatile long lastStartNanos;

        TracingExecutor(int workers, ThreadFactory threads) {
            super(workers, workers, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>(),
                    worker -> threads.newThread(new TracedTask(worker)));
        }

        @Override
        public void execute(Runnable task) {
            super.execute(new TracedTask(() -> {
                lastStartNanos = System.nanoTime();
                task.run();
            }));
        }
    }

    public static void main(String[] args) throws Exception {
        boolean sick = Sample.startSick(args);
        TracingExecutor orders = new TracingExecutor(4, Sample.named("order-worker"));
        OrderService service =
                new OrderService(sick ? orders : new TracingExecutor(8, Sample.named("profile-worker")));
        if (sick) {
            Sample.burst(orders, service::summary);
            Sample.awaitThreads("order-worker", 4, "FutureTask.get");
        } else {
            Sample.steady(orders, 30, service::summary);
        }
        Sample.ready();
    }
}

import java.util.concurrent.*;

/**
 * Thousands of virtual threads wait for ten permits, whose holders wait for a slow database.
 * The twin has as many threads, each waiting for its own client, and that is normal.
 */
public class VirtualPermits {
    static final int REQUESTS = 5000;
    static final int PERMITS = 10;
    static final Semaphore DATABASE = new Semaphore(PERMITS);
    static final CountDownLatch ARRIVED = new CountDownLatch(REQUESTS);

    record Query(long millis) implements Callable<Void> {
        @Override
        public Void call() throws InterruptedException {
            ARRIVED.countDown();
            DATABASE.acquire();
            try {
                Thread.sleep(millis);
            } finally {
                DATABASE.release();
            }
            return new CompletableFuture<Void>().join();
        }
    }

    public static void main(String[] args) throws Exception {
        boolean sick = Sample.startSick(args);
        Sample.submit(Executors.newVirtualThreadPerTaskExecutor(), REQUESTS, new Query(sick ? Sample.FOREVER : 0));
        ARRIVED.await();
        Sample.await("the queue", () -> DATABASE.getQueueLength() == (sick ? REQUESTS - PERMITS : 0));
        Sample.ready();
    }
}

import java.util.concurrent.*;

/** VirtualCrowd CLASS MODE: runs another program amid 40,000 virtual threads that each wait for a future. */
public class VirtualCrowd {
    static final int THREADS = 40_000;
    static final ExecutorService KEPT_FROM_THE_COLLECTOR = Executors.newVirtualThreadPerTaskExecutor();

    public static void main(String[] args) throws Exception {
        CountDownLatch arrived = new CountDownLatch(THREADS);
        Sample.submit(KEPT_FROM_THE_COLLECTOR, THREADS, () -> {
            arrived.countDown();
            return new CompletableFuture<Void>().get();
        });
        arrived.await();
        Class.forName(args[0]).getMethod("main", String[].class).invoke(null, (Object) new String[] {args[1]});
    }
}

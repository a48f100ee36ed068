import java.util.*;
import java.util.concurrent.*;

/** BenchHeap SHAPE SIZE: a pool that makes the reader walk far through the heap. */
public class BenchHeap {
    static final int WORKERS = 4;
    static final int KEEPERS = 200;
    static final ThreadLocal<Map<Integer, String>> CACHE = ThreadLocal.withInitial(HashMap::new);

    /** The workers wait for stages in the middle of their own queue, where they are found last. */
    static void starved(int size) {
        ThreadPoolExecutor pool = Sample.fixedPool("order-worker", WORKERS);
        CountDownLatch halfQueued = new CountDownLatch(1);
        Sample.submit(pool, WORKERS, () -> {
            halfQueued.await();
            return CompletableFuture.supplyAsync(() -> "", pool).thenApply(String::trim).join();
        });
        for (int i = 0; i < size; i++) {
            if (i == size / 2) {
                halfQueued.countDown();
                Sample.awaitThreads("order-worker", WORKERS, "CompletableFuture.join");
            }
            CompletableFuture.supplyAsync(() -> "", pool).thenApply(String::trim);
        }
    }

    static void overdue(int size) {
        ScheduledExecutorService pool = Executors.newScheduledThreadPool(1, Sample.named("poller"));
        pool.execute(() -> Sample.pause(Sample.FOREVER));
        Random delays = new Random(1);
        for (int i = 0; i < size; i++) {
            pool.schedule(() -> "", delays.nextInt(100), TimeUnit.MILLISECONDS);
        }
    }

    static void locals(int size) throws Exception {
        for (Future<?> filled : Sample.submit(Sample.fixedPool("keeper", KEEPERS), KEEPERS, () -> {
            for (int i = 0; i < size / KEEPERS; i++) {
                CACHE.get().put(i, "entry " + i);
            }
            return null;
        })) {
            filled.get();
        }
    }

    public static void main(String[] args) throws Exception {
        Sample.start(new String[] {args[0]}, "starved", "overdue", "locals");
        int size = Integer.parseInt(args[1]);
        if (args[0].equals("starved")) {
            starved(size);
        } else if (args[0].equals("overdue")) {
            overdue(size);
        } else {
            locals(size);
        }
        Sample.ready();
    }
}

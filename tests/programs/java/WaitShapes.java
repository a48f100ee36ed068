import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;

/** One thread for each way of waiting, and for each lookalike that proves nothing. */
final class WaitShapes {
    static final List<String[]> EXPECTED = new ArrayList<>();

    interface Body {
        void run(ThreadPoolExecutor own) throws Exception;
    }

    static final class Query implements Callable<String> {
        @Override
        public String call() {
            return "";
        }
    }

    static final class Reader implements Runnable {
        private final Future<?> future;

        Reader(Future<?> future) {
            this.future = future;
        }

        @Override
        public void run() {
            future.isDone();
        }
    }

    static String hang() {
        Sample.pause(Sample.FOREVER);
        return "";
    }

    static final Semaphore LICENCE = new Semaphore(1);

    static void licensed() throws InterruptedException {
        LICENCE.acquire();
        hang();
    }

    /** Runs the body on a pool of one worker. */
    static void worker(String name, String frame, Body body) {
        ThreadPoolExecutor pool = Sample.fixedPool(name, 1);
        pool.submit(() -> {
            body.run(pool);
            return null;
        });
        EXPECTED.add(new String[] {name + "-1", frame});
    }

    static Thread thread(String name, String frame, Sample.Action action) {
        EXPECTED.add(new String[] {name, frame});
        return Sample.thread(name, action);
    }

    static void settle() {
        for (String[] expected : EXPECTED) {
            Sample.awaitThreads(expected[0], 1, expected[1]);
        }
        EXPECTED.clear();
    }

    static void futures() {
        worker("own-queue", "FutureTask.awaitDone", own -> own.submit(new Query()).get());
        worker("timed", "FutureTask.awaitDone", own -> own.submit(new Query()).get(1, TimeUnit.DAYS));
        worker("far-back", "FutureTask.awaitDone", own -> {
            Sample.submit(own, 5000, () -> "");
            own.submit(new Query()).get();
        });
        worker("midway", "FutureTask.awaitDone", own -> {
            Sample.submit(own, 2500, () -> "");
            Future<String> query = own.submit(new Query());
            Sample.submit(own, 2500, () -> "");
            query.get();
        });
        worker("running", "FutureTask.awaitDone", own -> Sample.fixedPool("runner", 1).submit(WaitShapes::hang).get());
        EXPECTED.add(new String[] {"runner-1", "hang"});
        worker("only-read", "FutureTask.awaitDone", own -> {
            FutureTask<String> elsewhere = new FutureTask<>(new Query());
            own.execute(new Reader(elsewhere));
            elsewhere.get();
        });
        worker("service", "ConditionObject.await", own -> {
            CompletionService<String> service = new ExecutorCompletionService<>(own);
            service.submit(new Query());
            service.take();
        });
        worker("cancelled-later", "FutureTask.awaitDone", own -> {
            Future<String> query = own.submit(new Query());
            Executors.newScheduledThreadPool(1, Sample.named("canceller")).schedule(() -> query.cancel(true), 1, TimeUnit.DAYS);
            query.get();
        });
        ForkJoinTask<?> task = PoolShapes.forkJoin("joined").submit(WaitShapes::hang);
        Sample.awaitThreads("joined", 1, "hang");
        thread("fork-joiner", "[aA]waitDone", task::join);
    }

    static void stages() {
        worker("chain", "waitingGet", own -> CompletableFuture.supplyAsync(new Query()::call, own).thenApply(String::trim).join());
        worker("later-stage", "waitingGet", own -> CompletableFuture.completedFuture("").thenApplyAsync(String::trim, own).join());
        worker("both", "waitingGet", own -> CompletableFuture.allOf(CompletableFuture.supplyAsync(new Query()::call, own), new CompletableFuture<>()).join());
        worker("either", "waitingGet", own -> CompletableFuture.anyOf(CompletableFuture.supplyAsync(new Query()::call, own), new CompletableFuture<>()).join());
        worker("composed", "waitingGet", own -> CompletableFuture.completedFuture("").thenCompose(text -> CompletableFuture.supplyAsync(new Query()::call, own)).join());
        worker("by-hand", "waitingGet", own -> {
            CompletableFuture<String> reply = new CompletableFuture<>();
            own.execute(() -> reply.complete(""));
            reply.join();
        });
        CompletableFuture<String> loaded = new CompletableFuture<>();
        Object cache = new Object();
        Sample.submit(Sample.fixedPool("stampede", 2), 2, () -> {
            synchronized (cache) {
                return loaded.join();
            }
        });
        Sample.awaitThreads("stampede", 2, "WaitShapes");
        Sample.awaitThreads("stampede", 1, "waitingGet");
        worker("supplied", "waitingGet", own -> CompletableFuture.supplyAsync(WaitShapes::hang, Sample.fixedPool("supplier", 1)).join());
        EXPECTED.add(new String[] {"supplier-1", "hang"});
    }

    static void signals() {
        worker("latch", "CountDownLatch.await", own -> {
            CountDownLatch done = new CountDownLatch(1);
            own.execute(done::countDown);
            done.await();
        });
        CountDownLatch gate = new CountDownLatch(1);
        Sample.submit(Sample.fixedPool("gate", 1), 3, () -> gate.await(1, TimeUnit.DAYS));
        EXPECTED.add(new String[] {"gate-1", "CountDownLatch.await"});
        CyclicBarrier barrier = new CyclicBarrier(2);
        Sample.submit(Sample.fixedPool("barrier", 1), 2, barrier::await);
        EXPECTED.add(new String[] {"barrier-1", "CyclicBarrier.await"});
        Phaser phaser = new Phaser(2);
        Sample.submit(Sample.fixedPool("phaser", 1), 2, phaser::arriveAndAwaitAdvance);
        EXPECTED.add(new String[] {"phaser-1", "Phaser.arriveAndAwaitAdvance"});
        Sample.thread("licensee", WaitShapes::licensed);
        Sample.awaitThreads("licensee", 1, "hang");
        worker("unlicensed", "Semaphore.acquire", own -> licensed());
        worker("permit", "Semaphore.acquire", own -> new Semaphore(0).acquire());
        ThreadPoolExecutor full = PoolShapes.behind("put-into", new ArrayBlockingQueue<>(1), 1);
        thread("putter", "Queue.put", () -> full.getQueue().put(new PoolShapes.Invoice()));
    }

    static void locks() throws InterruptedException {
        Object monitor = new Object();
        Lock lock = new ReentrantLock();
        ReadWriteLock shared = new ReentrantReadWriteLock();
        Thread holder = thread("holder", "hang", () -> {
            synchronized (monitor) {
                lock.lock();
                shared.readLock().lock();
                hang();
            }
        });
        settle();
        thread("second-reader", "hang", () -> {
            shared.readLock().lock();
            hang();
        });
        settle();
        thread("enterer", "WaitShapes", () -> {
            synchronized (monitor) {
                hang();
            }
        });
        thread("locker", "Lock.lock", lock::lock);
        thread("writer", "Lock.lock", () -> shared.writeLock().lock());
        thread("joiner", "Thread.join", holder::join);
        Lock orphan = new ReentrantLock();
        Sample.thread("departed", orphan::lock).join();
        thread("orphaned", "Lock.lock", orphan::lock);
    }

    static void start() throws InterruptedException {
        futures();
        stages();
        signals();
        locks();
        settle();
    }
}

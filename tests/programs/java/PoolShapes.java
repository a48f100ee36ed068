import java.util.*;
import java.util.concurrent.*;
import java.util.stream.IntStream;

/** Executors of many builds, each standing still with a known backlog. Also starts the other shapes. */
public class PoolShapes {
    static final class Invoice implements Runnable, Comparable<Invoice> {
        @Override
        public void run() {
        }

        @Override
        public int compareTo(Invoice other) {
            return 0;
        }
    }

    static final class Hang implements Runnable {
        @Override
        public void run() {
            Sample.pause(Sample.FOREVER);
        }
    }

    static final class Part extends RecursiveAction {
        @Override
        protected void compute() {
            for (int i = 0; i < 5; i++) {
                new Part().fork();
            }
            Sample.pause(Sample.FOREVER);
        }
    }

    /** Takes its Runnable as a field of its own, where only the frames show it. */
    static final class SecretiveThread extends Thread {
        private final Runnable[] work;

        SecretiveThread(Runnable work) {
            super("secretive-1");
            this.work = new Runnable[] {work};
        }

        @Override
        public void run() {
            work[0].run();
        }
    }

    static final class GrowFirstQueue extends LinkedBlockingQueue<Runnable> {
        @Override
        public boolean offer(Runnable task) {
            return super.offer(task);
        }
    }

    static class ForwardingQueue extends AbstractQueue<Runnable> implements BlockingQueue<Runnable> {
        private final BlockingQueue<Runnable> inner = new LinkedBlockingQueue<>();

        public boolean offer(Runnable task) { return inner.offer(task); }
        public boolean offer(Runnable task, long time, TimeUnit unit) { return inner.offer(task); }
        public void put(Runnable task) { inner.add(task); }
        public Runnable take() throws InterruptedException { return inner.take(); }
        public Runnable poll() { return inner.poll(); }
        public Runnable poll(long time, TimeUnit unit) throws InterruptedException { return inner.poll(time, unit); }
        public Runnable peek() { return inner.peek(); }
        public Iterator<Runnable> iterator() { return inner.iterator(); }
        public int size() { return inner.size(); }
        public int remainingCapacity() { return inner.remainingCapacity(); }
        public int drainTo(Collection<? super Runnable> to) { return inner.drainTo(to); }
        public int drainTo(Collection<? super Runnable> to, int most) { return inner.drainTo(to, most); }
    }

    static <T extends Executor> T backlog(T pool, String name, int queued) {
        pool.execute(new Hang());
        Sample.awaitThreads(name, 1, "Hang.run");
        for (int i = 0; i < queued; i++) {
            pool.execute(new Invoice());
        }
        return pool;
    }

    static ThreadPoolExecutor behind(String name, BlockingQueue<Runnable> queue, int queued) {
        return backlog(Sample.pool(name, 1, 1, queue), name, queued);
    }

    static ForkJoinPool forkJoin(String name) {
        return new ForkJoinPool(1, pool -> {
            ForkJoinWorkerThread worker = ForkJoinPool.defaultForkJoinWorkerThreadFactory.newThread(pool);
            worker.setName(name + "-1");
            return worker;
        }, null, false);
    }

    static void queues() throws Exception {
        // Seven tasks through ten slots leave the head near the end of the array.
        ThreadPoolExecutor ring = Sample.pool("ring", 1, 3, new ArrayBlockingQueue<>(10));
        for (Future<Integer> done : Sample.submit(ring, 7, () -> 0)) {
            done.get();
        }
        backlog(ring, "ring", 6).setRejectedExecutionHandler(new ThreadPoolExecutor.CallerRunsPolicy());
        ring.setKeepAliveTime(5, TimeUnit.SECONDS);
        behind("linked", new LinkedBlockingQueue<>(), 3000);
        behind("deque", new LinkedBlockingDeque<>(9), 4);
        behind("priority", new PriorityBlockingQueue<>(), 5);
        behind("transfer", new LinkedTransferQueue<>(), 2500);
        behind("forwarding", new ForwardingQueue(), 3);
        behind("overriding", new GrowFirstQueue(), 2);
        behind("closed", new LinkedBlockingQueue<>(), 1).shutdown();
        backlog(Executors.newCachedThreadPool(Sample.named("cached")), "cached", 0);
    }

    static void schedulers() throws Exception {
        ScheduledExecutorService late = backlog(Executors.newScheduledThreadPool(1, Sample.named("late")), "late", 0);
        for (int i = 0; i < 30; i++) {
            late.schedule(new Invoice(), i % 3, TimeUnit.DAYS);
        }
        Executors.newScheduledThreadPool(1, Sample.named("punctual")).schedule(new Invoice(), 1, TimeUnit.DAYS);
        Sample.awaitThreads("punctual", 1, "getTask");
    }

    static void workers() throws Exception {
        backlog(Executors.newSingleThreadExecutor(SecretiveThread::new), "secretive", 2);
        ThreadFactory wrapping = worker -> new Thread(() -> ((Runnable) () -> worker.run()).run(), "wrapped-1");
        backlog(Executors.newFixedThreadPool(1, wrapping), "wrapped", 2);
        backlog(forkJoin("submitted"), "submitted", 4);
        forkJoin("forked").execute(new Part());
        Sample.awaitThreads("forked", 1, "Sample.pause");
        Sample.thread("streamer", () -> IntStream.range(0, 1000).parallel().forEach(i -> new Hang().run()));
        Sample.awaitThreads("streamer", 1, "Hang.run");
        Sample.awaitThreads("ForkJoinPool.commonPool", 1, "Hang.run");
        ThreadPoolExecutor full = behind("full", new ArrayBlockingQueue<>(1), 1);
        full.setRejectedExecutionHandler(new ThreadPoolExecutor.CallerRunsPolicy());
        Sample.thread("caller-1", () -> full.execute(new Hang()));
        Sample.awaitThreads("caller", 1, "Hang.run");
    }

    static void exhaustHeap() {
        Object[] chain = null;
        for (int size = 1 << 20; size > 0; size /= 2) {
            try {
                while (true) {
                    chain = new Object[] {chain, new byte[size]};
                }
            } catch (OutOfMemoryError expected) {
                hoard = chain;
            }
        }
    }

    static Object hoard;

    /** The gaps between collections vary, so that a reader of any speed both loses and wins races. */
    static void collectInBursts() throws InterruptedException {
        for (int gap = 1; gap <= 512; gap *= 2) {
            Restless.litter();
            System.gc();
            Thread.sleep(gap);
        }
    }

    public static void main(String[] args) throws Exception {
        String mode = Sample.start(args, "out-of-heap", "restless");
        System.setProperty("java.util.concurrent.ForkJoinPool.common.parallelism", "1");
        queues();
        schedulers();
        workers();
        WaitShapes.start();
        LocalShapes.start();
        if (mode.equals("restless")) {
            Sample.every("collection-driver", 0, PoolShapes::collectInBursts);
        }
        byte[] ready = "ready\n".getBytes("US-ASCII");
        java.io.OutputStream out = new java.io.FileOutputStream(java.io.FileDescriptor.out);
        out.write(ready, 0, 0);
        if (mode.equals("out-of-heap")) {
            exhaustHeap();
        }
        out.write(ready, 0, ready.length);
        Thread.sleep(Sample.FOREVER);
    }
}

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * MeteredPool THREADS RATE COMPUTE_MS WAIT_MS [PERMITS]: a pool under a steady load, which counts
 * what poolscope has to measure. Each task computes, then waits, under one of the permits if given.
 * It takes commands: "reset" and "report" bound a measurement, and "resize N" sets its threads.
 */
public class MeteredPool {
    static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    static final AtomicLong ARRIVED = new AtomicLong();
    static final List<long[]> DONE = new ArrayList<>(); // Queue wait, task time and CPU time, in ns.
    static long computeNs;
    static long waitMs;
    static Semaphore permits;

    static Void serve(long queuedAt) throws InterruptedException {
        long began = System.nanoTime();
        long cpu = THREADS.getCurrentThreadCpuTime();
        while (THREADS.getCurrentThreadCpuTime() - cpu < computeNs) {
            // The clock is the work.
        }
        permits.acquire();
        Thread.sleep(waitMs);
        permits.release();
        long[] times = {began - queuedAt, System.nanoTime() - began, THREADS.getCurrentThreadCpuTime() - cpu};
        synchronized (DONE) {
            DONE.add(times);
        }
        return null;
    }

    /** Keeps to the rate whatever the pool does, as the users of a service would. */
    static void load(ExecutorService pool, double rate) {
        Random random = new Random(1);
        for (long due = System.nanoTime(); ; due += (0.5 + random.nextDouble()) * 1e9 / rate) {
            LockSupport.parkNanos(due - System.nanoTime());
            long now = System.nanoTime();
            ARRIVED.incrementAndGet();
            pool.submit(() -> serve(now));
        }
    }

    static String report(long since) {
        double seconds = (System.nanoTime() - since) / 1e9;
        double[] waits = DONE.stream().mapToDouble(times -> times[0] / 1e6).sorted().toArray();
        return String.format(Locale.ROOT,
                "{\"arrival_per_s\": %f, \"completed_per_s\": %f, \"task_ms\": %f, \"compute_ms\": %f, "
                        + "\"queue_wait_median_ms\": %f, \"queue_wait_p99_ms\": %f}",
                ARRIVED.get() / seconds, DONE.size() / seconds,
                DONE.stream().mapToDouble(times -> times[1] / 1e6).average().orElse(0),
                DONE.stream().mapToDouble(times -> times[2] / 1e6).average().orElse(0),
                waits[waits.length / 2], waits[waits.length * 99 / 100]);
    }

    public static void main(String[] args) throws Exception {
        ThreadPoolExecutor pool = Sample.fixedPool("metered-worker", Integer.parseInt(args[0]));
        computeNs = (long) (Double.parseDouble(args[2]) * 1e6);
        waitMs = Long.parseLong(args[3]);
        permits = new Semaphore(args.length > 4 ? Integer.parseInt(args[4]) : Integer.MAX_VALUE, true);
        Sample.thread("load", () -> load(pool, Double.parseDouble(args[1])));
        Sample.await("a warm pool", () -> pool.getCompletedTaskCount() > 20);
        Sample.announce();
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        long since = System.nanoTime();
        for (String line; (line = input.readLine()) != null; ) {
            if (line.startsWith("resize ")) {
                int threads = Integer.parseInt(line.substring("resize ".length()));
                pool.setMaximumPoolSize(threads);
                pool.setCorePoolSize(threads);
                Sample.await("an empty queue", () -> pool.getQueue().isEmpty());
            }
            synchronized (DONE) {
                System.out.println(line.equals("report") ? "counted " + report(since) : "done");
                since = System.nanoTime();
                ARRIVED.set(0);
                DONE.clear();
            }
        }
        Runtime.getRuntime().halt(0);
    }
}

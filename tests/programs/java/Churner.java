import java.net.URL;
import java.net.URLClassLoader;
import java.util.concurrent.*;

/** A healthy service that never stops making and dropping threads, pools, classes and garbage. */
public class Churner {
    public static final class Job implements Callable<Integer> {
        @Override
        public Integer call() throws InterruptedException {
            Thread.sleep(15);
            return new byte[1 << 18].length;
        }
    }

    static Callable<?> jobOfItsOwnClass() throws Exception {
        URL[] path = {Churner.class.getProtectionDomain().getCodeSource().getLocation()};
        try (URLClassLoader loader = new URLClassLoader(path, null)) {
            return (Callable<?>) loader.loadClass("Churner$Job").getConstructor().newInstance();
        }
    }

    static void runBatch(long number) throws Exception {
        ThreadPoolExecutor pool = Sample.fixedPool("batch-" + number + "-worker", 3);
        for (Future<?> result : Sample.submit(pool, 4, jobOfItsOwnClass())) {
            result.get();
        }
        pool.shutdown();
        if (number % 100 == 0) {
            System.gc();
        }
    }

    public static void main(String[] args) throws Exception {
        Sample.start(new String[] {"healthy"});
        Sample.steady(Sample.fixedPool("steady-worker", 8), 20, new Job());
        long[] batches = {0};
        Sample.every("batcher", 1, () -> runBatch(batches[0]++));
        Sample.ready();
    }
}

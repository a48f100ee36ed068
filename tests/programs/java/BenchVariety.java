import java.io.DataInputStream;
import java.util.concurrent.*;

/**
 * BenchVariety CLASSES BUSY: that many classes, each on the stack of one of 200 threads, and BUSY
 * more threads that compute without rest.
 */
public class BenchVariety {
    static final int THREADS = 200;
    static volatile long sum;

    /** Loaded again and again, each time as a class of its own. */
    public static final class Layer implements Runnable {
        final Runnable inner;

        public Layer(Runnable inner) {
            this.inner = inner;
        }

        @Override
        public void run() {
            inner.run();
        }
    }

    static final class Loader extends ClassLoader {
        Runnable wrap(byte[] code, Runnable inner) throws Exception {
            return (Runnable) defineClass(null, code, 0, code.length).getConstructor(Runnable.class).newInstance(inner);
        }
    }

    static void compute() {
        while (true) {
            sum += Long.toString(sum).hashCode();
        }
    }

    public static void main(String[] args) throws Exception {
        Sample.start(new String[] {"healthy"});
        DataInputStream file = new DataInputStream(BenchVariety.class.getResourceAsStream("BenchVariety$Layer.class"));
        byte[] code = new byte[file.available()];
        file.readFully(code);
        CountDownLatch arrived = new CountDownLatch(THREADS);
        ThreadPoolExecutor pool = Sample.fixedPool("layered-worker", THREADS);
        for (int i = 0; i < THREADS; i++) {
            Runnable task = () -> {
                arrived.countDown();
                Sample.pause(Sample.FOREVER);
            };
            for (int layer = 0; layer < Integer.parseInt(args[0]) / THREADS; layer++) {
                task = new Loader().wrap(code, task);
            }
            pool.execute(task);
        }
        arrived.await();
        for (int i = 1; i <= Integer.parseInt(args[1]); i++) {
            Sample.thread("computer-" + i, BenchVariety::compute);
        }
        Sample.ready();
    }
}

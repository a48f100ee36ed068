import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

/** Threads called "shape-..." that wait under every kind of frame, and some that never wait. */
public class StackShapes {
    static final int WARM_UP_CALLS = 30000;
    static final Object HELD = new Object();
    static final CountDownLatch SPINNING = new CountDownLatch(2);
    static volatile long sink;

    static class Step {
        long take(int depth, boolean stop) {
            return depth == 0 ? leaf(stop) : middle(this, depth - 1, stop) + 1;
        }
    }

    /** Loading this class invalidates the code that took Step.take to be the only one. */
    static final class OtherStep extends Step {
        @Override
        long take(int depth, boolean stop) {
            return 0;
        }
    }

    static long middle(Step step, int depth, boolean stop) {
        return step.take(depth, stop) * 3;
    }

    static long inlined(int depth, boolean stop) {
        return depth == 0 ? leaf(stop) : inlined(depth - 1, stop) + 1;
    }

    /** Has no branch that warm-up leaves untaken, so that it stays compiled when it stops. */
    static long leaf(boolean stop) {
        LockSupport.parkNanos(stop ? Long.MAX_VALUE / 2 : sink++ & 1);
        return sink;
    }

    static void warmThenStop(java.util.function.Consumer<Boolean> work) {
        for (int i = 0; i < WARM_UP_CALLS; i++) {
            LockSupport.unpark(Thread.currentThread());
            work.accept(false);
        }
        while (true) {
            work.accept(true);
        }
    }

    public static void rest() {
        Sample.pause(Sample.FOREVER);
    }

    static final class Initialiser {
        static int value;

        static {
            rest();
        }
    }

    static long compute(long seed) {
        for (int i = 0; i < 1000; i++) {
            seed = seed * 31 + (seed >>> 7);
        }
        return seed;
    }

    static void spin(boolean callsOut) {
        SPINNING.countDown();
        while (true) {
            sink += callsOut ? System.nanoTime() : compute(sink);
        }
    }

    static void startWaiters() throws Exception {
        Sample.thread("shape-compiled", () -> warmThenStop(stop -> inlined(6, stop)));
        Sample.thread("shape-deoptimised", () -> warmThenStop(stop -> middle(new Step(), 6, stop)));
        Sample.thread("shape-deep", () -> inlined(900, true));
        Sample.thread("shape-reflected", () -> StackShapes.class.getMethod("rest").invoke(null));
        Sample.thread("shape-initialiser", () -> sink = Initialiser.value);
        Sample.thread("shape-accept", () -> Sample.listen().accept());
        Sample.thread("shape-caf\u00e9", StackShapes::rest);
        Sample.thread("shape-\u7ebf\u7a0b-\ud83e\uddf5", StackShapes::rest);
        Sample.thread("odd\u001b[2J http://user:secret@host/path?token=secret", StackShapes::rest);
        Sample.thread("shape-handle", () -> {
            try {
                MethodHandles.lookup()
                        .findStatic(StackShapes.class, "rest", MethodType.methodType(void.class))
                        .invokeExact();
            } catch (Throwable e) {
                throw new IllegalStateException(e);
            }
        });
        Sample.thread("shape-wait", () -> {
            synchronized (Thread.currentThread()) {
                Thread.currentThread().wait();
            }
        });
        Sample.thread("shape-blocked", () -> {
            synchronized (HELD) {
                sink++;
            }
        });
    }

    public static void main(String[] args) throws Exception {
        if (Sample.startSick(args)) {
            Sample.thread("spin-computing", () -> spin(false));
            Sample.thread("spin-calling", () -> spin(true));
            SPINNING.await();
            Sample.ready();
        }
        synchronized (HELD) {
            startWaiters();
            long[] seen = {-1, 0};
            Sample.await("the warm-up", () -> {
                seen[1] = seen[0] == sink ? seen[1] + 1 : 0;
                seen[0] = sink;
                return sink >= WARM_UP_CALLS && seen[1] > 10;
            });
            Sample.awaitThreads("shape-", 11, ".");
            Class.forName("StackShapes$OtherStep");
            Sample.ready();
        }
    }
}

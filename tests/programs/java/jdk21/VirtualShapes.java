import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.*;
import java.util.concurrent.locks.LockSupport;

/** Virtual threads in every way of waiting. In the sick mode, one more computes without end. */
public class VirtualShapes {
    static final CountDownLatch NEVER = new CountDownLatch(1);
    static final Object HELD = new Object();
    static final List<Thread> THREADS = new ArrayList<>();
    static volatile boolean settling;
    static volatile long sum;

    static final class SlowStart {
        static {
            rest();
        }

        static void touch() {}
    }

    static final class Report implements Callable<Void> {
        @Override
        public Void call() throws InterruptedException {
            NEVER.await();
            return null;
        }
    }

    static void rest() {
        while (settling) {
            LockSupport.park();
        }
    }

    /** Takes arguments on the stack, which the frames of a chunk share with their callers. */
    static long descend(int depth, long a, long b, long c, long d, long e, long f, long g, Runnable end) {
        if (depth == 0) {
            end.run();
            return a;
        }
        return descend(depth - 1, b, c, d, e, f, g, a, end) + depth;
    }

    static void descend(int depth, Runnable end) {
        descend(depth, 1, 2, 3, 4, 5, 6, 7, end);
    }

    static void holdAndRest(Object monitor) {
        synchronized (monitor) {
            rest();
        }
    }

    static void enter(Object monitor) {
        synchronized (monitor) {
            sum++;
        }
    }

    static void spin() {
        while (true) {
            sum++;
        }
    }

    static void start(String name, Sample.Action action) {
        THREADS.add(Virtual.start(name, action));
    }

    /** Leaves the carrier and comes back, after which most of the frames stay in the heap. */
    static void resumeThen(Runnable next) {
        Sample.pause(settling ? 20 : 0);
        if (settling) {
            System.gc();
            Sample.pause(20);
        }
        next.run();
    }

    /** Structured concurrency is a preview whose API differs by JDK, so it is reached by reflection. */
    static void forkInScope(int subtasks, Callable<?> task) throws Exception {
        Class<?> type = Class.forName("java.util.concurrent.StructuredTaskScope");
        Object scope = type.isInterface() ? type.getMethod("open").invoke(null) : type.getConstructor().newInstance();
        for (int i = 0; i < subtasks; i++) {
            type.getMethod("fork", Callable.class).invoke(scope, task);
        }
        type.getMethod("join").invoke(scope);
    }

    static void startWaiters() throws Exception {
        ServerSocket server = Sample.listen();
        start("shape-parked", VirtualShapes::rest);
        start("shape-sleeping", () -> Thread.sleep(Sample.FOREVER));
        start("shape-latch", NEVER::await);
        start("shape-socket", server::accept);
        start("shape-deep", () -> descend(300, VirtualShapes::rest));
        start("shape-resumed", () -> descend(50, () -> resumeThen(() -> descend(20, VirtualShapes::rest))));
        start("shape-holding", () -> descend(50, () -> resumeThen(() -> holdAndRest(new Object()))));
        start("shape-blocked", () -> enter(HELD));
        start("shape-initialising", SlowStart::touch);
        start("shape-waiting", () -> {
            synchronized (server) {
                server.wait();
            }
        });
        start("shape-scope-owner", () -> forkInScope(3, new Report()));
    }

    public static void main(String[] args) throws Exception {
        boolean sick = Sample.startSick(args);
        Virtual.carriers(8);
        for (int i = 0; i < 20_000; i++) {
            descend(10, () -> holdAndRest(HELD));
            enter(HELD);
        }
        settling = true;
        synchronized (HELD) {
            startWaiters();
            for (int executors = 0; executors < 2; executors++) {
                ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor();
                Sample.submit(executor, 100, new Report());
            }
            for (Thread thread : THREADS) {
                Sample.await(thread.getName(), () -> Virtual.rests(thread) && !Virtual.isIn(thread, "Sample.pause"));
            }
            if (sick) {
                start("spinning", () -> descend(50, () -> resumeThen(VirtualShapes::spin)));
                Sample.await("the loop", () -> sum > 100_000);
            }
            Sample.ready();
        }
    }
}

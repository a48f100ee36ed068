import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;

/**
 * What every sample shares. A sample prints "ready" once it is in the state that its mode names,
 * and halts when its standard input closes. If it cannot get into that state, it exits with 1.
 */
final class Sample {
    static final String LOOPBACK = "127.0.0.1";

    /** How long something that hangs takes, in milliseconds. */
    static final long FOREVER = TimeUnit.DAYS.toMillis(1);

    private static final long SETUP_LIMIT_NS = TimeUnit.SECONDS.toNanos(60);
    private static final int WARM_UP_TASKS = 10;

    interface Action {
        void run() throws Exception;
    }

    private Sample() {}

    /** Starts a sample that has further modes besides "sick" and "healthy", and returns the mode. */
    static String start(String[] args, String... furtherModes) {
        List<String> modes = new ArrayList<>(Arrays.asList("sick", "healthy"));
        modes.addAll(Arrays.asList(furtherModes));
        if (args.length != 1 || !modes.contains(args[0])) {
            fail("give one mode: " + String.join(", ", modes));
        }
        // Without this, a pool's workers would keep a sample alive whose set-up has failed.
        Thread.currentThread().setUncaughtExceptionHandler((thread, error) -> {
            error.printStackTrace();
            fail("set-up failed");
        });
        thread("stdin-watcher", () -> {
            while (System.in.read() >= 0) {
                // Only the end of input matters.
            }
            Runtime.getRuntime().halt(0);
        });
        return args[0];
    }

    /** Starts a sample that has only the two modes, and returns whether it is to be sick. */
    static boolean startSick(String[] args) {
        return start(args).equals("sick");
    }

    static void announce() {
        System.out.println("ready");
        System.out.flush();
    }

    /** Announces the sample and keeps the main thread alive. */
    static void ready() {
        announce();
        pause(Long.MAX_VALUE);
    }

    static void fail(String message) {
        System.err.println(message);
        Runtime.getRuntime().halt(1);
    }

    // Threads and pools

    /** Makes non-daemon threads called PREFIX-1, PREFIX-2 and so on. */
    static ThreadFactory named(String prefix) {
        AtomicInteger count = new AtomicInteger();
        return task -> {
            Thread thread = new Thread(task, prefix + "-" + count.incrementAndGet());
            thread.setDaemon(false);
            return thread;
        };
    }

    static ThreadPoolExecutor pool(String name, int core, int max, BlockingQueue<Runnable> queue) {
        return new ThreadPoolExecutor(core, max, 60, TimeUnit.SECONDS, queue, named(name));
    }

    static ThreadPoolExecutor fixedPool(String name, int workers) {
        return pool(name, workers, workers, new LinkedBlockingQueue<>());
    }

    /** Starts a daemon thread outside any pool. */
    static Thread thread(String name, Action action) {
        Thread thread = new Thread(() -> {
            try {
                action.run();
            } catch (Exception e) {
                throw new IllegalStateException(name + " failed", e);
            }
        }, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    /** Sleeps, for code that may not throw InterruptedException. */
    static void pause(long millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    // Load

    /** Repeats an action on a thread of its own. It never catches up, so a slow host sees no bursts. */
    static void every(String threadName, long pauseMillis, Action action) {
        thread(threadName, () -> {
            while (true) {
                action.run();
                Thread.sleep(pauseMillis);
            }
        });
    }

    /** Submits a task at a steady rate from now on, and returns once the first few are through. */
    static void steady(ExecutorService pool, long periodMillis, Callable<?> task) throws Exception {
        Future<?> last = null;
        for (int i = 0; i < WARM_UP_TASKS; i++) {
            last = pool.submit(task);
            Thread.sleep(periodMillis);
        }
        every("traffic", periodMillis, () -> pool.submit(task));
        last.get();
    }

    static <T> List<Future<T>> submit(ExecutorService pool, int count, Callable<T> task) {
        List<Future<T>> futures = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            futures.add(pool.submit(task));
        }
        return futures;
    }

    /** Gives each core worker the task, ahead of whatever those tasks go on to submit. */
    static <T> List<Future<T>> burst(ThreadPoolExecutor pool, Callable<T> task) {
        CountDownLatch allQueued = new CountDownLatch(1);
        submit(pool, pool.getCorePoolSize(), () -> allQueued.await(FOREVER, TimeUnit.MILLISECONDS));
        List<Future<T>> futures = submit(pool, pool.getCorePoolSize(), task);
        allQueued.countDown();
        return futures;
    }

    // Conditions

    /** Waits for the other threads that share the latch, to force the unlucky timing of a race. */
    static void meet(CountDownLatch everyone) {
        everyone.countDown();
        try {
            everyone.await();
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    static void await(String what, BooleanSupplier condition) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - start > SETUP_LIMIT_NS) {
                fail("gave up waiting for " + what);
            }
            pause(10);
        }
    }

    /** Waits until that many threads with the prefix stand still under a Class.method, a regex. */
    static void awaitThreads(String prefix, int count, String frame) {
        Pattern pattern = Pattern.compile(frame);
        await(count + " " + prefix + " threads in " + frame, () -> {
            int found = 0;
            for (Map.Entry<Thread, StackTraceElement[]> entry : Thread.getAllStackTraces().entrySet()) {
                Thread thread = entry.getKey();
                if (thread.getName().startsWith(prefix) && standsIn(thread, entry.getValue(), pattern)) {
                    found++;
                }
            }
            return found >= count;
        });
    }

    private static boolean standsIn(Thread thread, StackTraceElement[] stack, Pattern frame) {
        for (StackTraceElement element : stack) {
            if (frame.matcher(element.getClassName() + "." + element.getMethodName()).find()) {
                // A thread that waits for a socket or a class initialiser counts as RUNNABLE.
                return thread.getState() != Thread.State.RUNNABLE
                        || stack[0].isNativeMethod()
                        || stack[0].getMethodName().equals("<clinit>");
            }
        }
        return false;
    }

    // Sockets

    static ServerSocket listen() throws IOException {
        return new ServerSocket(0, 50, InetAddress.getByName(LOOPBACK));
    }

    static Socket connect(int port) throws IOException {
        return new Socket(LOOPBACK, port);
    }

    /** Stands in for a remote service: answers each connection with one byte, late. Returns its port. */
    static int peer(String name, long delayMillis) throws IOException {
        ServerSocket server = listen();
        ScheduledExecutorService replies = Executors.newScheduledThreadPool(1, named(name + "-reply"));
        every(name + "-acceptor", 0, () -> {
            Socket client = server.accept();
            replies.schedule(() -> {
                client.getOutputStream().write(1);
                client.close();
                return null;
            }, delayMillis, TimeUnit.MILLISECONDS);
        });
        return server.getLocalPort();
    }
}

import java.util.concurrent.*;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Requests wait for a slow service while pinned, one on each carrier, and the rest cannot run.
 * The sick mode is pinned by a monitor, so it is healthy from JDK 24. "class-init" and
 * "native-frame" pin on every JDK. In "cycle" the pinned threads wait for a lock whose holder
 * needs a carrier. "harmless" pins one carrier of several, and the twin uses a ReentrantLock.
 */
public class PinnedCarriers {
    static final int CARRIERS = 2;
    static final int REQUESTS = 50;
    static final ReentrantLock CONNECTION = new ReentrantLock();

    static final class Settings {
        static {
            callSlowService();
        }

        static void load() {}
    }

    static final class Session {
        final ReentrantLock lock = new ReentrantLock();

        synchronized void refresh() {
            callSlowService();
        }

        synchronized void query() {
            CONNECTION.lock();
            CONNECTION.unlock();
        }

        void refreshUnderLock() {
            lock.lock();
            try {
                callSlowService();
            } finally {
                lock.unlock();
            }
        }
    }

    static void callSlowService() {
        Sample.pause(Sample.FOREVER);
    }

    /** The JVM calls the function from native code. */
    static void auditCaller() {
        StackWalker.getInstance().walk(frames -> {
            callSlowService();
            return null;
        });
    }

    static Sample.Action requestFor(String mode) {
        return switch (mode) {
            case "sick" -> new Session()::refresh;
            case "class-init" -> () -> Settings.load();
            case "native-frame" -> PinnedCarriers::auditCaller;
            case "cycle" -> new Session()::query;
            default -> new Session()::refreshUnderLock;
        };
    }

    public static void main(String[] args) throws Exception {
        String mode = Sample.start(args, "class-init", "native-frame", "cycle", "harmless");
        Virtual.carriers(CARRIERS);
        CountDownLatch answer = new CountDownLatch(1);
        if (mode.equals("cycle")) {
            Virtual.awaitRest(Virtual.start("lock-holder", () -> {
                CONNECTION.lock();
                answer.await();
                CONNECTION.unlock();
            }));
        } else if (mode.equals("harmless")) {
            Virtual.awaitRest(Virtual.start("settings-loader", () -> Settings.load()));
        }
        for (int i = 1; i <= REQUESTS; i++) {
            Thread request = Virtual.start("request-" + i, requestFor(mode));
            // One that waits for another's class initialiser stays RUNNABLE.
            if (mode.equals("class-init") && i == CARRIERS) {
                Sample.await("the initialiser", () -> request.getStackTrace().length > 0);
            } else if (i <= CARRIERS || mode.equals("healthy") || mode.equals("harmless")) {
                Virtual.awaitRest(request);
            }
        }
        answer.countDown();
        Sample.ready();
    }
}

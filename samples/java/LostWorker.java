import java.io.IOException;
import java.net.Socket;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Two of six workers read without a timeout from a peer that never answers. The others keep up, so
 * nothing else looks wrong. The twin's peer answers. The further modes lose workers in other ways.
 */
public class LostWorker {
    /** Reports cancelled tasks to a queue that nobody reads. */
    static final class ReportingExecutor extends ThreadPoolExecutor {
        private final BlockingQueue<Future<?>> cancellations = new SynchronousQueue<>();

        ReportingExecutor() {
            super(6, 6, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), Sample.named("sync-worker"));
        }

        @Override
        protected void afterExecute(Runnable task, Throwable error) {
            if (task instanceof Future && ((Future<?>) task).isCancelled()) {
                try {
                    cancellations.put((Future<?>) task);
                } catch (InterruptedException e) {
                    Thread.currentThread().interrupt();
                }
            }
        }
    }

    static final Map<Integer, String> SESSIONS = new TreeMap<>();
    static final AtomicLong SESSION_UPDATES = new AtomicLong();

    static int syncAccount(int port) throws IOException {
        try (Socket peer = Sample.connect(port)) {
            return peer.getInputStream().read();
        }
    }

    static int syncArchive(int port) throws IOException {
        return syncAccount(port);
    }

    /** Run by two threads without a lock, this soon ties the tree's links into a loop. */
    static Void updateSessions() {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        while (true) {
            try {
                SESSIONS.put(random.nextInt(64), "active");
                SESSIONS.remove(random.nextInt(64));
            } catch (NullPointerException brokenTree) {
                SESSIONS.clear();
            }
            SESSION_UPDATES.incrementAndGet();
        }
    }

    static boolean updatesHaveStopped() {
        long before = SESSION_UPDATES.get();
        Sample.pause(500);
        return before > 0 && SESSION_UPDATES.get() == before;
    }

    static void parseMalformedAccount() {
        throw new IllegalArgumentException("malformed account");
    }

    public static void main(String[] args) throws Exception {
        String mode = Sample.start(args, "spin", "hook", "dying");
        ThreadPoolExecutor workers = new ReportingExecutor();
        int port = Sample.peer("accounts", 50);
        Sample.steady(workers, 40, () -> syncAccount(port));
        switch (mode) {
        case "sick":
            int silentPort = Sample.peer("archive", Sample.FOREVER);
            Sample.submit(workers, 2, () -> syncArchive(silentPort));
            Sample.awaitThreads("sync-worker", 2, "LostWorker.syncArchive");
            break;
        case "spin":
            Sample.submit(workers, 2, LostWorker::updateSessions);
            Sample.await("a corrupt map", LostWorker::updatesHaveStopped);
            break;
        case "hook":
            for (int i = 0; i < 2; i++) {
                FutureTask<Integer> withdrawn = new FutureTask<>(() -> syncAccount(port));
                withdrawn.cancel(false);
                workers.execute(withdrawn);
            }
            Sample.awaitThreads("sync-worker", 2, "SynchronousQueue.put");
            break;
        case "dying": // A task that throws under execute() kills its worker, and the pool replaces it.
            CountDownLatch deaths = new CountDownLatch(3);
            Thread.setDefaultUncaughtExceptionHandler((thread, error) -> deaths.countDown());
            Sample.every("malformed-traffic", 100, () -> workers.execute(LostWorker::parseMalformedAccount));
            deaths.await();
            break;
        }
        Sample.ready();
    }
}

import java.io.IOException;
import java.net.Socket;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.*;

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

    static int syncAccount(int port) throws IOException {
        try (Socket peer = Sample.connect(port)) {
            return peer.getInputStream().read();
        }
    }

    static int syncArchive(int port) throws IOException {
        return syncAccount(port);
    }

    static void updateSessions(Map<Integer, String> sessions) {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        for (int i = 0; i < 200_000; i++) {
            try {
                sessions.put(random.nextInt(64), "active");
                sessions.remove(random.nextInt(64));
            } catch (NullPointerException brokenTree) {
                sessions.clear();
            }
        }
    }

    /** Two workers share a map without a lock. Returns whether that tied its links into a loop. */
    static boolean raceOnSessions(ExecutorService workers) {
        Map<Integer, String> sessions = new TreeMap<>();
        try {
            for (Future<?> update : Sample.submit(workers, 2, Executors.callable(() -> updateSessions(sessions)))) {
                update.get(3, TimeUnit.SECONDS);
            }
            return false;
        } catch (TimeoutException spinning) {
            return true;
        } catch (InterruptedException | ExecutionException e) {
            throw new IllegalStateException(e);
        }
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
            Sample.await("a corrupt map", () -> raceOnSessions(workers));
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

import java.util.concurrent.*;

/**
 * The pool was shut down, but its uploads hang, so it never terminates. The twin's pool was shut
 * down too, and is draining. In the further modes it is the JVM that cannot exit.
 */
public class StuckShutdown {
    static String upload(long millis) throws InterruptedException {
        Thread.sleep(millis);
        return "uploaded";
    }

    static void flushJournal() {
        Sample.pause(Sample.FOREVER);
    }

    static void drain(ExecutorService uploads, int files, long millisEach) throws InterruptedException {
        Sample.submit(uploads, files, () -> upload(millisEach));
        uploads.shutdown();
        Sample.awaitThreads("upload-worker", 2, "StuckShutdown.upload");
        Sample.announce();
        uploads.awaitTermination(1, TimeUnit.DAYS);
    }

    public static void main(String[] args) throws Exception {
        String mode = Sample.start(args, "idle-worker", "hook");
        ThreadPoolExecutor uploads = Sample.fixedPool("upload-worker", 2);
        switch (mode) {
        case "sick":
            drain(uploads, 6, Sample.FOREVER);
            break;
        case "healthy":
            drain(uploads, 6000, 100);
            break;
        case "idle-worker": // main returns without shutting the pool down.
            uploads.submit(() -> upload(10)).get();
            Sample.thread("announcer", () -> {
                Sample.awaitThreads("upload-worker", 1, "ThreadPoolExecutor.getTask");
                Sample.await("main to return", () -> Thread.getAllStackTraces().keySet().stream()
                        .anyMatch(thread -> thread.getName().equals("DestroyJavaVM")));
                Sample.announce();
            });
            break;
        case "hook":
            Runtime.getRuntime().addShutdownHook(new Thread(StuckShutdown::flushJournal, "journal-flusher"));
            Sample.thread("announcer", () -> {
                Sample.awaitThreads("journal-flusher", 1, "StuckShutdown.flushJournal");
                Sample.awaitThreads("main", 1, "Thread.join");
                Sample.announce();
            });
            System.exit(0);
        }
    }
}

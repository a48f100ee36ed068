import java.util.concurrent.*;

/**
 * The thumbnail pool is full, so CallerRunsPolicy makes a request worker run a thumbnail, which hangs.
 * In mode "brief" the caller is a plain producer thread and each thumbnail takes 200 ms, which is
 * the back-pressure that the policy is meant for. The twin's pool never fills.
 */
public class CallerRuns {
    static final ThreadPoolExecutor THUMBNAILS = Sample.pool("thumbnail-worker", 2, 2, new ArrayBlockingQueue<>(2));

    static String makeThumbnail(long millis) throws InterruptedException {
        Thread.sleep(millis);
        return "thumbnail";
    }

    static Future<String> upload(long thumbnailMillis) {
        return THUMBNAILS.submit(() -> makeThumbnail(thumbnailMillis));
    }

    public static void main(String[] args) throws Exception {
        String mode = Sample.start(args, "brief");
        THUMBNAILS.setRejectedExecutionHandler(new ThreadPoolExecutor.CallerRunsPolicy());
        ThreadPoolExecutor requests = Sample.fixedPool("request-worker", 4);
        switch (mode) {
        case "sick":
            Sample.submit(requests, 5, () -> upload(Sample.FOREVER));
            Sample.awaitThreads("request-worker", 1, "CallerRunsPolicy.rejectedExecution");
            Sample.awaitThreads("thumbnail-worker", 2, "CallerRuns.makeThumbnail");
            break;
        case "brief":
            Sample.every("photo-importer", 0, () -> upload(200));
            Sample.awaitThreads("photo-importer", 1, "CallerRunsPolicy.rejectedExecution");
            break;
        case "healthy":
            Sample.steady(requests, 50, () -> upload(40));
            break;
        }
        Sample.ready();
    }
}

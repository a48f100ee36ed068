import java.io.FileOutputStream;
import java.io.IOException;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.text.SimpleDateFormat;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Each request leaves its context, token included, on the worker that served it. The twin removes
 * it. Both keep a buffer, a date format and a start time per thread, which are no leak.
 * The further modes are described below.
 */
public class LeakedContext {
    static final class RequestContext {
        private static final AtomicLong REQUESTS = new AtomicLong();

        final String user = "user-" + REQUESTS.incrementAndGet();
        final String token = "s3cr3t-token";
        final byte[] body = new byte[2048];
    }

    static final ThreadLocal<RequestContext> CURRENT = new ThreadLocal<>();
    static final ThreadLocal<RequestContext> INHERITED = new InheritableThreadLocal<>();
    static final ThreadLocal<List<RequestContext>> HISTORY = ThreadLocal.withInitial(ArrayList::new);

    static final ThreadLocal<byte[]> BUFFER = ThreadLocal.withInitial(() -> new byte[8192]);
    static final ThreadLocal<SimpleDateFormat> DATE_FORMAT =
            ThreadLocal.withInitial(() -> new SimpleDateFormat("yyyy-MM-dd HH:mm:ss"));
    static final ThreadLocal<Long> START_TIME = new ThreadLocal<>();

    /** Keeps the sample within its heap. At five requests a second, a worker needs half an hour. */
    private static final int HISTORY_LIMIT = 9000;

    static String handle(ThreadLocal<RequestContext> context) {
        START_TIME.set(System.currentTimeMillis());
        context.set(new RequestContext());
        System.arraycopy(context.get().body, 0, BUFFER.get(), 0, context.get().body.length);
        return DATE_FORMAT.get().format(new Date(START_TIME.get())) + " " + context.get().user;
    }

    static String handleAndClean() {
        try {
            return handle(CURRENT);
        } finally {
            CURRENT.remove();
        }
    }

    static String handleAndRemember() {
        if (HISTORY.get().size() < HISTORY_LIMIT) {
            HISTORY.get().add(new RequestContext());
        }
        return handleAndClean();
    }

    static Reference<?> parseWithOwnKey() {
        ThreadLocal<byte[]> scratch = new ThreadLocal<>();
        scratch.set(new byte[2 << 20]);
        return new WeakReference<>(scratch);
    }

    static int export(byte[] report) throws IOException {
        try (FileOutputStream out = new FileOutputStream("/dev/null")) {
            return out.getChannel().write(ByteBuffer.wrap(report));
        }
    }

    public static void main(String[] args) throws Exception {
        String mode = Sample.start(args, "inherited", "growing", "collected", "direct");
        ThreadPoolExecutor workers = Sample.fixedPool("request-worker", 4);
        switch (mode) {
        case "sick":
            Sample.steady(workers, 50, () -> handle(CURRENT));
            break;
        case "healthy":
            Sample.steady(workers, 50, LeakedContext::handleAndClean);
            break;
        case "inherited": // The same leak in an InheritableThreadLocal, which threads keep in a second map.
            Sample.steady(workers, 50, () -> handle(INHERITED));
            break;
        case "growing": // A list per worker that is never cleared.
            Sample.steady(workers, 50, LeakedContext::handleAndRemember);
            break;
        case "collected": // 2 MB per worker behind a key that is gone.
            for (Future<Reference<?>> parsed : Sample.submit(workers, 4, LeakedContext::parseWithOwnKey)) {
                Reference<?> key = parsed.get();
                Sample.await("the key to be collected", () -> {
                    System.gc();
                    return key.get() == null;
                });
            }
            break;
        case "direct": // The JDK copies a heap buffer to a direct one, 40 MB here, that the thread keeps.
            byte[] report = new byte[40 << 20];
            for (Future<Integer> exported : Sample.submit(workers, 4, () -> export(report))) {
                exported.get();
            }
            break;
        }
        Sample.awaitThreads("request-worker", 4, "ThreadPoolExecutor.getTask");
        Sample.ready();
    }
}

import java.io.IOException;
import java.net.Socket;
import java.util.concurrent.*;

/**
 * The recommendation service takes 4 s to answer. Calls to it hold the whole pool, and checkouts,
 * which do not need it, wait in the queue. The twin's service answers in 100 ms.
 */
public class SlowDependency {
    static final class RecommendationRequest implements Callable<Integer> {
        private final int port;

        RecommendationRequest(int port) {
            this.port = port;
        }

        @Override
        public Integer call() throws IOException {
            try (Socket service = Sample.connect(port)) {
                return service.getInputStream().read();
            }
        }
    }

    static final class CheckoutRequest implements Callable<String> {
        @Override
        public String call() {
            return "checked out";
        }
    }

    public static void main(String[] args) throws Exception {
        boolean sick = Sample.startSick(args);
        int port = Sample.peer("recommendations", sick ? 4000 : 100);
        ThreadPoolExecutor workers = Sample.fixedPool("api-worker", 8);
        Sample.every("traffic", 50, () -> {
            workers.submit(new RecommendationRequest(port));
            workers.submit(new CheckoutRequest());
        });
        if (sick) {
            Sample.await("a backlog", () -> workers.getQueue().size() >= 20);
            Sample.awaitThreads("api-worker", 8, "InputStream.read");
        } else {
            Sample.await("the first requests", () -> workers.getCompletedTaskCount() >= 20);
        }
        Sample.ready();
    }
}

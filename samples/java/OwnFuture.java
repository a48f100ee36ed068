import java.util.concurrent.*;

/**
 * Each worker waits on the application's own kind of future, which a task in its own queue would
 * complete. The twin runs that task on another pool.
 */
public class OwnFuture {
    static Executor queries;

    static final class Promise<T> {
        private T value;

        synchronized void complete(T result) {
            value = result;
            notifyAll();
        }

        synchronized T get() throws InterruptedException {
            while (value == null) {
                wait();
            }
            return value;
        }
    }

    static String invoice() throws InterruptedException {
        Promise<String> profile = new Promise<>();
        queries.execute(() -> profile.complete(new ProfileQuery("buyer").call()));
        return "invoice for " + profile.get();
    }

    public static void main(String[] args) throws Exception {
        boolean sick = Sample.startSick(args);
        ThreadPoolExecutor invoices = Sample.fixedPool("invoice-worker", 4);
        queries = sick ? invoices : Sample.fixedPool("profile-worker", 8);
        if (sick) {
            Sample.burst(invoices, OwnFuture::invoice);
            Sample.awaitThreads("invoice-worker", 4, "Promise.get");
        } else {
            Sample.steady(invoices, 30, OwnFuture::invoice);
        }
        Sample.ready();
    }
}

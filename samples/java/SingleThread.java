import java.util.concurrent.*;

/**
 * A single-thread executor waits for tasks that it gave to itself. One request is enough.
 * The twin gives them to another pool.
 */
public class SingleThread {
    static final ExecutorService ORDERS = Executors.newSingleThreadExecutor(Sample.named("order-writer"));

    public static void main(String[] args) throws Exception {
        boolean sick = Sample.startSick(args);
        OrderService service = new OrderService(sick ? ORDERS : Sample.fixedPool("profile-worker", 4));
        if (sick) {
            ORDERS.submit(service::summary);
            Sample.awaitThreads("order-writer", 1, "FutureTask.get");
        } else {
            Sample.steady(ORDERS, 125, service::summary);
        }
        Sample.ready();
    }
}

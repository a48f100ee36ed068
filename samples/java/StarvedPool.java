import java.util.concurrent.*;

/**
 * Every order worker waits for queries that are queued behind it in its own pool.
 * The twin's workers wait in the same line, but the queries run on another pool.
 * The email pool is healthy in both.
 */
public class StarvedPool {
    static String sendEmail() throws InterruptedException {
        Thread.sleep(70);
        return "sent";
    }

    public static void main(String[] args) throws Exception {
        boolean sick = Sample.startSick(args);
        ThreadPoolExecutor emails = Sample.pool("email-sender", 8, 8, new ArrayBlockingQueue<>(100));
        Sample.steady(emails, 83, StarvedPool::sendEmail);

        ThreadPoolExecutor orders = Sample.fixedPool("order-worker", 4);
        OrderService service = new OrderService(sick ? orders : Sample.fixedPool("profile-worker", 8));
        if (sick) {
            Sample.burst(orders, service::summary);
            Sample.awaitThreads("order-worker", 4, "FutureTask.get");
        } else {
            Sample.steady(orders, 30, service::summary);
        }
        Sample.ready();
    }
}

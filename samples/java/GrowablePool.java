import java.util.concurrent.*;

/**
 * All core workers wait for tasks in their own queue. There is a way out: once more requests fill
 * the bounded queue, the pool grows. The twin runs the queries on another pool.
 */
public class GrowablePool {
    public static void main(String[] args) throws Exception {
        boolean sick = Sample.startSick(args);
        ThreadPoolExecutor orders = Sample.pool("order-worker", 4, 16, new ArrayBlockingQueue<>(100));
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

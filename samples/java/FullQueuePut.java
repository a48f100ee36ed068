import java.util.concurrent.*;

/**
 * Every worker is blocked in put on the full audit queue, whose only consumer hangs.
 * The twin's consumer keeps up.
 */
public class FullQueuePut {
    static final BlockingQueue<String> AUDIT_EVENTS = new ArrayBlockingQueue<>(16);

    static String pay() throws InterruptedException {
        Thread.sleep(50);
        AUDIT_EVENTS.put("payment");
        return "paid";
    }

    static void shipEvent(long millis) throws InterruptedException {
        AUDIT_EVENTS.take();
        Thread.sleep(millis);
    }

    public static void main(String[] args) throws Exception {
        boolean sick = Sample.startSick(args);
        ThreadPoolExecutor payments = Sample.fixedPool("payment-worker", 4);
        Sample.every("audit-shipper", 0, () -> shipEvent(sick ? Sample.FOREVER : 5));
        if (sick) {
            Sample.submit(payments, 40, FullQueuePut::pay);
            Sample.awaitThreads("audit-shipper", 1, "Thread.sleep");
            Sample.awaitThreads("payment-worker", 4, "ArrayBlockingQueue.put");
        } else {
            Sample.steady(payments, 25, FullQueuePut::pay);
        }
        Sample.ready();
    }
}

import java.util.concurrent.*;

/**
 * Nothing is overloaded yet, but nobody would notice: one pool has default names and a queue without
 * a bound, and the other drops tasks silently. The twin's pools are named and bounded, and reject.
 */
public class HiddenOverload {
    static String work() throws InterruptedException {
        Thread.sleep(20);
        return "done";
    }

    public static void main(String[] args) throws Exception {
        boolean sick = Sample.startSick(args);
        ExecutorService receipts = sick
                ? Executors.newFixedThreadPool(2)
                : Sample.pool("receipt-sender", 2, 2, new ArrayBlockingQueue<>(100));
        ThreadPoolExecutor metrics = Sample.pool("metrics-sender", 2, 2, new ArrayBlockingQueue<>(100));
        if (sick) {
            metrics.setRejectedExecutionHandler(new ThreadPoolExecutor.DiscardPolicy());
        }
        Sample.steady(receipts, 40, HiddenOverload::work);
        Sample.steady(metrics, 40, HiddenOverload::work);
        Sample.ready();
    }
}

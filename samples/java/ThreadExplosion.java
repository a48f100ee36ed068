import java.util.concurrent.*;

/**
 * A cached pool starts a thread for each webhook that hangs, and has reached 500.
 * The twin's webhooks return, so a few threads do.
 */
public class ThreadExplosion {
    static String deliverWebhook(long millis) throws InterruptedException {
        Thread.sleep(millis);
        return "delivered";
    }

    public static void main(String[] args) throws Exception {
        boolean sick = Sample.startSick(args);
        ExecutorService senders = Executors.newCachedThreadPool(Sample.named("webhook-sender"));
        if (sick) {
            Sample.submit(senders, 500, () -> deliverWebhook(Sample.FOREVER));
            Sample.awaitThreads("webhook-sender", 500, "ThreadExplosion.deliverWebhook");
        } else {
            Sample.steady(senders, 30, () -> deliverWebhook(100));
        }
        Sample.ready();
    }
}

import java.util.concurrent.*;

/**
 * The pool may have 16 threads, but it only grows past its 2 when the queue is full, and the queue
 * has no bound. A backlog builds up. Mode "quiet" has the same settings and little load.
 * The twin has a core size of 16.
 */
public class MaxUnreachable {
    static String sendNotification() throws InterruptedException {
        Thread.sleep(200);
        return "sent";
    }

    public static void main(String[] args) throws Exception {
        String mode = Sample.start(args, "quiet");
        int core = mode.equals("healthy") ? 16 : 2;
        ThreadPoolExecutor senders = Sample.pool("notification-sender", core, 16, new LinkedBlockingQueue<>());
        Sample.steady(senders, mode.equals("quiet") ? 200 : 30, MaxUnreachable::sendNotification);
        if (mode.equals("sick")) {
            Sample.await("a backlog", () -> senders.getQueue().size() >= 20);
        }
        Sample.ready();
    }
}

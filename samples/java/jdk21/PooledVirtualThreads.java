import java.util.concurrent.*;

/**
 * A fixed pool whose workers are virtual threads: it keeps the limit and gains nothing.
 * In "starved" those workers wait for tasks that are queued behind them.
 * The twin starts a thread for each task.
 */
public class PooledVirtualThreads {
    static final int WORKERS = 8;

    static String sendEmail() throws InterruptedException {
        Thread.sleep(20);
        return "sent";
    }

    public static void main(String[] args) throws Exception {
        String mode = Sample.start(args, "starved");
        ThreadFactory factory = Thread.ofVirtual().name("email-sender-", 1).factory();
        ExecutorService emails = mode.equals("healthy")
                ? Executors.newThreadPerTaskExecutor(factory)
                : Executors.newFixedThreadPool(WORKERS, factory);
        if (mode.equals("starved")) {
            ThreadPoolExecutor pool = (ThreadPoolExecutor) emails;
            Sample.burst(pool, () -> pool.submit(PooledVirtualThreads::sendEmail).get());
            Sample.await("the subtasks", () -> pool.getCompletedTaskCount() == WORKERS
                    && pool.getActiveCount() == WORKERS && pool.getTaskCount() == 3 * WORKERS);
        } else {
            Sample.steady(emails, 15, PooledVirtualThreads::sendEmail);
        }
        Sample.ready();
    }
}

import java.util.concurrent.*;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Two transfers on virtual threads lock their accounts in opposite orders, which the JVM does not
 * report. "monitors" does so with synchronized, and in "joins" two threads join each other.
 * The twin locks in one order, and keeps transferring.
 */
public class VirtualDeadlock {
    static final ReentrantLock SAVINGS = new ReentrantLock();
    static final ReentrantLock CURRENT = new ReentrantLock();
    static final CountDownLatch BOTH_STARTED = new CountDownLatch(2);
    static final Thread[] TRANSFERS = new Thread[2];

    static void transfer(ReentrantLock from, ReentrantLock to) {
        from.lock();
        try {
            Sample.meet(BOTH_STARTED);
            to.lock();
            to.unlock();
        } finally {
            from.unlock();
        }
    }

    static void transferSynchronized(Object from, Object to) {
        synchronized (from) {
            Sample.meet(BOTH_STARTED);
            synchronized (to) {
                Sample.fail("the accounts were not both held");
            }
        }
    }

    static void run(String mode, int number) throws InterruptedException {
        ReentrantLock from = number == 0 ? SAVINGS : CURRENT;
        ReentrantLock to = number == 0 ? CURRENT : SAVINGS;
        switch (mode) {
            case "sick" -> transfer(from, to);
            case "monitors" -> transferSynchronized(from, to);
            case "joins" -> {
                Sample.await("the other transfer", () -> TRANSFERS[1 - number] != null);
                BOTH_STARTED.countDown();
                TRANSFERS[1 - number].join();
            }
            default -> {
                BOTH_STARTED.countDown();
                while (true) {
                    Thread.sleep(1);
                    transfer(SAVINGS, CURRENT);
                }
            }
        }
    }

    public static void main(String[] args) throws Exception {
        String mode = Sample.start(args, "monitors", "joins");
        Virtual.carriers(4);
        TRANSFERS[0] = Virtual.start("transfer-1", () -> run(mode, 0));
        TRANSFERS[1] = Virtual.start("transfer-2", () -> run(mode, 1));
        BOTH_STARTED.await();
        for (Thread transfer : TRANSFERS) {
            Sample.await("the second lock", () -> Virtual.rests(transfer) && !Virtual.isIn(transfer, "Sample.meet"));
        }
        Sample.ready();
    }
}

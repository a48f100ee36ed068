import java.util.concurrent.*;
import java.util.concurrent.locks.*;
import java.util.stream.IntStream;

/**
 * Two transfers lock the same two accounts in opposite order, and a pool of balance queries piles
 * up behind them. The twin's transfers lock in one order. The further modes are other kinds of cycle.
 */
public class LockCycle {
    static final class Account {
        private long cents;

        synchronized long balance() {
            return cents;
        }
    }

    static final Account CHECKING = new Account();
    static final Account SAVINGS = new Account();

    static void transfer(Account first, Account second, long cents, Runnable validate) {
        synchronized (first) {
            validate.run();
            synchronized (second) {
                first.cents -= cents;
                second.cents += cents;
            }
        }
    }

    static void monitorCycle() {
        CountDownLatch both = new CountDownLatch(2);
        Thread out = Sample.thread("transfer-1", () -> transfer(CHECKING, SAVINGS, 100, () -> Sample.meet(both)));
        Thread back = Sample.thread("transfer-2", () -> transfer(SAVINGS, CHECKING, 100, () -> Sample.meet(both)));
        Sample.await("the cycle", () -> both.getCount() == 0
                && out.getState() == Thread.State.BLOCKED && back.getState() == Thread.State.BLOCKED);
    }

    static void moveStock(Lock first, Lock second, CountDownLatch both) {
        first.lock();
        try {
            Sample.meet(both);
            second.lock();
            second.unlock();
        } finally {
            first.unlock();
        }
    }

    static void lockCycle(Lock holdNorth, Lock wantSouth, Lock holdSouth, Lock wantNorth) {
        CountDownLatch both = new CountDownLatch(2);
        Sample.thread("stock-mover-1", () -> moveStock(holdNorth, wantSouth, both));
        Sample.thread("stock-mover-2", () -> moveStock(holdSouth, wantNorth, both));
        Sample.awaitThreads("stock-mover", 2, "Lock.lock$");
    }

    static void reentrantCycle() {
        Lock north = new ReentrantLock();
        Lock south = new ReentrantLock();
        lockCycle(north, south, south, north);
    }

    static void readWriteCycle() {
        ReadWriteLock north = new ReentrantReadWriteLock();
        ReadWriteLock south = new ReentrantReadWriteLock();
        lockCycle(north.writeLock(), south.readLock(), south.writeLock(), north.writeLock());
    }

    static void joinCycle() {
        Sample.thread("session-reader", () -> {
            Thread reader = Thread.currentThread();
            Sample.thread("session-writer", reader::join).join();
        });
        Sample.awaitThreads("session", 2, "Thread.join");
    }

    static final CountDownLatch BOTH_INITIALISING = new CountDownLatch(2);

    static final class Currencies {
        static final String DEFAULT;

        static {
            Sample.meet(BOTH_INITIALISING);
            DEFAULT = "currency of " + Regions.DEFAULT;
        }
    }

    static final class Regions {
        static final String DEFAULT;

        static {
            Sample.meet(BOTH_INITIALISING);
            DEFAULT = "region of " + Currencies.DEFAULT;
        }
    }

    static void classInitCycle() {
        Sample.thread("startup-1", () -> Currencies.DEFAULT.length());
        Sample.thread("startup-2", () -> Regions.DEFAULT.length());
        Sample.awaitThreads("startup", 2, "<clinit>");
    }

    /** The lambda is a method of this class, so no other thread can run it until the initialiser ends. */
    static final class TaxTable {
        static final int[] RATES = IntStream.range(0, 16).parallel().map(region -> {
            Sample.pause(50);
            return region;
        }).toArray();
    }

    static void streamInitCycle() {
        Sample.thread("startup-1", () -> TaxTable.RATES.clone());
        Sample.awaitThreads("startup", 1, "ForkJoinTask.*[aA]waitDone");
    }

    public static void main(String[] args) throws Exception {
        String mode = Sample.start(args, "reentrant", "readwrite", "join", "class-init", "stream-init", "two");
        ThreadPoolExecutor balances = Sample.fixedPool("balance-worker", 4);
        switch (mode) {
        case "sick":
            monitorCycle();
            Sample.submit(balances, 12, CHECKING::balance);
            Sample.awaitThreads("balance-worker", 4, "Account.balance");
            break;
        case "healthy":
            Sample.every("transfer-1", 40, () -> transfer(CHECKING, SAVINGS, 100, () -> Sample.pause(2)));
            Sample.every("transfer-2", 40, () -> transfer(CHECKING, SAVINGS, -100, () -> Sample.pause(2)));
            Sample.steady(balances, 25, CHECKING::balance);
            break;
        case "reentrant":
            reentrantCycle();
            break;
        case "readwrite":
            readWriteCycle();
            break;
        case "join":
            joinCycle();
            break;
        case "class-init":
            classInitCycle();
            break;
        case "stream-init":
            streamInitCycle();
            break;
        case "two":
            monitorCycle();
            reentrantCycle();
            break;
        }
        Sample.ready();
    }
}

import java.util.concurrent.*;
import java.util.concurrent.locks.*;

/**
 * A thread died while it held the catalogue's lock, so nobody will ever get it.
 * The twin's thread dies too, but unlocks in a finally block.
 */
public class DeadOwner {
    static final Lock CATALOGUE_LOCK = new ReentrantLock();

    static void parseCatalogue() {
        throw new IllegalArgumentException("malformed catalogue (part of the sample)");
    }

    static void reloadCarelessly() {
        CATALOGUE_LOCK.lock();
        parseCatalogue();
        CATALOGUE_LOCK.unlock();
    }

    static void reload() {
        CATALOGUE_LOCK.lock();
        try {
            parseCatalogue();
        } finally {
            CATALOGUE_LOCK.unlock();
        }
    }

    static String findProduct() throws InterruptedException {
        CATALOGUE_LOCK.lock();
        try {
            Thread.sleep(2);
            return "product";
        } finally {
            CATALOGUE_LOCK.unlock();
        }
    }

    public static void main(String[] args) throws Exception {
        boolean sick = Sample.startSick(args);
        ThreadPoolExecutor workers = Sample.fixedPool("catalogue-worker", 4);
        Sample.thread("catalogue-loader", sick ? DeadOwner::reloadCarelessly : DeadOwner::reload).join();
        if (sick) {
            Sample.submit(workers, 12, DeadOwner::findProduct);
            Sample.awaitThreads("catalogue-worker", 4, "ReentrantLock.lock");
        } else {
            Sample.steady(workers, 25, DeadOwner::findProduct);
        }
        Sample.ready();
    }
}

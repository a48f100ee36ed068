import java.util.concurrent.*;

/**
 * The refresher holds the cache's monitor while it waits for a running task that needs that monitor.
 * The JVM's own deadlock detector misses this cycle. The twin waits without the monitor.
 */
public class FutureAndMonitor {
    static final class PriceCache {
        private final ExecutorService loaders = Sample.fixedPool("price-loader", 2);
        private volatile int version;

        synchronized void refreshLocked() throws Exception {
            refresh();
        }

        void refresh() throws Exception {
            loaders.submit(this::load).get();
        }

        private int load() throws InterruptedException {
            Thread.sleep(100);
            return store();
        }

        private synchronized int store() {
            return ++version;
        }
    }

    public static void main(String[] args) {
        boolean sick = Sample.startSick(args);
        PriceCache cache = new PriceCache();
        Sample.every("cache-refresher", 10, sick ? cache::refreshLocked : cache::refresh);
        if (sick) {
            Sample.awaitThreads("price-loader", 1, "PriceCache.store");
            Sample.awaitThreads("cache-refresher", 1, "FutureTask.get");
        } else {
            Sample.await("the first refreshes", () -> cache.version >= 2);
        }
        Sample.ready();
    }
}

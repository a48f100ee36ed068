import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.concurrent.*;

/**
 * A cache fills nearly all of the heap, so the collector runs most of the time and frees little.
 * The twin allocates as constantly, but has room. Run both with -Xmx64m.
 */
public class GcThrash {
    static final class CacheEntry {
        final CacheEntry older;
        final byte[] value = new byte[24];

        CacheEntry(CacheEntry older) {
            this.older = older;
        }
    }

    static final int ENTRIES_PER_MB = (1 << 20) / 64;
    static final List<GarbageCollectorMXBean> COLLECTORS = ManagementFactory.getGarbageCollectorMXBeans();
    static CacheEntry cache;
    /** Each fragment lives long enough to be promoted, so only a full collection frees it. */
    static final byte[][] RECENT_FRAGMENTS = new byte[2048][];

    static void fillCache() {
        try {
            while (true) {
                cache = new CacheEntry(cache);
            }
        } catch (OutOfMemoryError full) {
            for (int i = 0; i < 5 * ENTRIES_PER_MB; i++) {
                cache = cache.older;
            }
        }
    }

    static String renderPage() {
        for (int i = 0; i < RECENT_FRAGMENTS.length; i++) {
            RECENT_FRAGMENTS[i] = new byte[1024];
        }
        return "page";
    }

    static long collectionMillis() {
        long total = 0;
        for (GarbageCollectorMXBean collector : COLLECTORS) {
            total += collector.getCollectionTime();
        }
        return total;
    }

    static boolean mostlyCollecting() {
        long start = System.nanoTime();
        long before = collectionMillis();
        Sample.pause(1000);
        return collectionMillis() - before > TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start) * 0.6;
    }

    public static void main(String[] args) throws Exception {
        boolean sick = Sample.startSick(args);
        ThreadPoolExecutor workers = Sample.fixedPool("page-worker", 4);
        if (sick) {
            fillCache();
        }
        Sample.every("traffic", 10, () -> workers.submit(GcThrash::renderPage).get());
        if (sick) {
            Sample.await("the collector to take over", GcThrash::mostlyCollecting);
        }
        Sample.ready();
    }
}

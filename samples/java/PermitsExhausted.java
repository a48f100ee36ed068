import java.util.concurrent.*;

/**
 * Two failed conversions never gave their permits back, and six workers wait for one.
 * The twin releases in a finally block. It also has idle consumers that wait on an empty
 * semaphore as their signal for work, which is no shortage.
 */
public class PermitsExhausted {
    static final Semaphore LICENCES = new Semaphore(2);
    static final Semaphore DOCUMENTS_TO_INDEX = new Semaphore(0);

    static String render(String document) throws InterruptedException {
        if (document.isEmpty()) {
            throw new IllegalArgumentException("empty document");
        }
        Thread.sleep(30);
        return document + ".pdf";
    }

    static String convertCarelessly(String document) throws InterruptedException {
        LICENCES.acquire();
        String pdf = render(document);
        LICENCES.release();
        return pdf;
    }

    static String convert(String document) throws InterruptedException {
        LICENCES.acquire();
        try {
            return render(document);
        } finally {
            LICENCES.release();
        }
    }

    static void indexNextDocument() throws InterruptedException {
        DOCUMENTS_TO_INDEX.acquire();
    }

    public static void main(String[] args) throws Exception {
        boolean sick = Sample.startSick(args);
        ThreadPoolExecutor converters = Sample.fixedPool("pdf-worker", 8);
        if (sick) {
            Sample.submit(converters, 2, () -> convertCarelessly(""));
            Sample.await("the failures", () -> converters.getCompletedTaskCount() == 2);
            Sample.submit(converters, 6, () -> convertCarelessly("invoice"));
            Sample.awaitThreads("pdf-worker", 6, "Semaphore.acquire");
        } else {
            for (int i = 1; i <= 4; i++) {
                Sample.every("index-consumer-" + i, 0, PermitsExhausted::indexNextDocument);
            }
            Sample.submit(converters, 2, () -> convert(""));
            Sample.steady(converters, 30, () -> convert("invoice"));
            Sample.awaitThreads("index-consumer", 4, "Semaphore.acquire");
        }
        Sample.ready();
    }
}

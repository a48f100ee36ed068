import java.util.concurrent.*;

/**
 * One worker makes a remote call that hangs inside a synchronized method, and the other seven wait
 * behind it. In mode "rotating" the call takes 100 ms: the holder changes, but seven always wait.
 * The twin makes the call outside the monitor.
 */
public class LockConvoy {
    static final class ExchangeRates {
        private final long fetchMillis;
        private double rate;

        ExchangeRates(long fetchMillis) {
            this.fetchMillis = fetchMillis;
        }

        synchronized double refreshLocked() throws InterruptedException {
            return refresh();
        }

        double refresh() throws InterruptedException {
            Thread.sleep(fetchMillis);
            synchronized (this) {
                rate = 1.08;
                return rate;
            }
        }
    }

    /** A client that sends its next request as soon as it has an answer. */
    static void keepAsking(ExecutorService workers, ExchangeRates rates) {
        workers.submit(() -> {
            rates.refreshLocked();
            keepAsking(workers, rates);
            return null;
        });
    }

    public static void main(String[] args) throws Exception {
        String mode = Sample.start(args, "rotating");
        ThreadPoolExecutor workers = Sample.fixedPool("checkout-worker", 8);
        ExchangeRates rates = new ExchangeRates(mode.equals("sick") ? Sample.FOREVER : 100);
        if (mode.equals("healthy")) {
            Sample.steady(workers, 16, rates::refresh);
        } else {
            for (int i = 0; i < 8; i++) {
                keepAsking(workers, rates);
            }
            Sample.awaitThreads("checkout-worker", 8, "ExchangeRates.refreshLocked");
        }
        Sample.ready();
    }
}

import java.util.concurrent.*;

/**
 * Each request waits for a price from a smaller pool, which cannot keep up, so both pools are
 * saturated and the second is the cause. The twin has enough threads for the prices.
 */
public class PoolBehindPool {
    static final class PriceQuery implements Callable<Integer> {
        @Override
        public Integer call() {
            Sample.pause(100);
            return 1;
        }
    }

    public static void main(String[] args) throws Exception {
        boolean sick = Sample.startSick(args);
        ThreadPoolExecutor requests = Sample.fixedPool("api-worker", 12);
        ThreadPoolExecutor prices = Sample.fixedPool("price-worker", sick ? 2 : 12);
        Sample.every("traffic", 25, () -> requests.submit(() -> prices.submit(new PriceQuery()).get()));
        if (sick) {
            Sample.await("a backlog", () -> requests.getQueue().size() >= 20);
        } else {
            Sample.await("the first requests", () -> requests.getCompletedTaskCount() >= 20);
        }
        Sample.ready();
    }
}

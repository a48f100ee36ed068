import java.util.concurrent.*;

/**
 * BenchVirtual THREADS named|unnamed: virtual threads that wait in a few different places. A third
 * sleep, a third wait for one latch, and a third each for a future of their own.
 */
public class BenchVirtual {
    static final CountDownLatch NEVER = new CountDownLatch(1);

    record Client(int number, CountDownLatch arrived) implements Callable<Integer> {
        @Override
        public Integer call() throws Exception {
            return route(number / 3 % 8);
        }

        int route(int depth) throws Exception {
            return depth == 0 ? serve() : route(depth - 1) + 1;
        }

        int serve() throws Exception {
            arrived.countDown();
            switch (number % 3) {
                case 0 -> Thread.sleep(Sample.FOREVER);
                case 1 -> NEVER.await();
                default -> new CompletableFuture<Void>().get();
            }
            return number;
        }
    }

    public static void main(String[] args) throws Exception {
        int threads = Integer.parseInt(args[0]);
        Thread.Builder builder = args[1].equals("named") ? Thread.ofVirtual().name("client-", 1) : Thread.ofVirtual();
        ExecutorService executor = Executors.newThreadPerTaskExecutor(builder.factory());
        CountDownLatch arrived = new CountDownLatch(threads);
        for (int i = 0; i < threads; i++) {
            executor.submit(new Client(i, arrived));
        }
        arrived.await();
        Sample.announce();
        while (System.in.read() >= 0) {
            // Only the end of input matters.
        }
        Runtime.getRuntime().halt(0);
    }
}

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.Random;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicLong;

/**
 * BenchService POOLS WORKERS DEPTH QUEUED: pools whose workers each wait at the end of a different
 * chain of about DEPTH frames, with QUEUED tasks behind the first pool. For each line of input, it
 * prints the longest that a ticking thread was held up since the line before.
 */
public class BenchService {
    static final int FRAMES_OF_THE_JDK = 12;
    static final ThreadLocal<byte[]> BUFFER = ThreadLocal.withInitial(() -> new byte[256]);
    static final CountDownLatch NEVER = new CountDownLatch(1);
    static final AtomicLong LONGEST_PAUSE_NS = new AtomicLong();

    static final class Request {
        final Random route;
        final CountDownLatch arrived;
        int stepsLeft;

        Request(int seed, int depth, CountDownLatch arrived) {
            this.route = new Random(seed);
            this.stepsLeft = (depth - FRAMES_OF_THE_JDK) / 2;
            this.arrived = arrived;
        }

        int next() throws InterruptedException {
            if (stepsLeft-- <= 0) {
                return arrive();
            }
            switch (route.nextInt(5)) {
            case 0:
                return authorise();
            case 1:
                return validate();
            case 2:
                return transact();
            case 3:
                return retry();
            default:
                return render();
            }
        }

        int authorise() throws InterruptedException {
            return next() + 1;
        }

        int validate() throws InterruptedException {
            return next() + 2;
        }

        int transact() throws InterruptedException {
            return next() + 3;
        }

        int retry() throws InterruptedException {
            return next() + 4;
        }

        int render() throws InterruptedException {
            return next() + BUFFER.get().length;
        }

        int arrive() throws InterruptedException {
            if (arrived != null) {
                arrived.countDown();
                if (route.nextBoolean()) {
                    NEVER.await();
                } else {
                    Thread.sleep(Sample.FOREVER);
                }
            }
            return 0;
        }
    }

    static void tick() throws InterruptedException {
        long last = System.nanoTime();
        while (true) {
            Thread.sleep(1);
            long now = System.nanoTime();
            LONGEST_PAUSE_NS.accumulateAndGet(now - last - 1_000_000, Math::max);
            last = now;
        }
    }

    public static void main(String[] args) throws Exception {
        int pools = Integer.parseInt(args[0]);
        int workers = Integer.parseInt(args[1]);
        int depth = Integer.parseInt(args[2]);
        int queued = Integer.parseInt(args[3]);
        // A service's frames are mostly compiled.
        for (int i = 0; i < 20_000; i++) {
            new Request(i, 40, null).next();
        }
        CountDownLatch arrived = new CountDownLatch(pools * workers);
        for (int p = 0; p < pools; p++) {
            ThreadPoolExecutor pool = Sample.fixedPool("service-" + p + "-worker", workers);
            for (int w = 0; w < workers; w++) {
                pool.submit(new Request(p * workers + w, depth, arrived)::next);
            }
            for (int q = 0; p == 0 && q < queued; q++) {
                pool.submit(new ProfileQuery("visitor"));
            }
        }
        arrived.await();
        Sample.thread("ticker", BenchService::tick);
        Sample.announce();
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = input.readLine()) != null; ) {
            System.out.println(line + " " + LONGEST_PAUSE_NS.getAndSet(0) / 1e6);
        }
        Runtime.getRuntime().halt(0);
    }
}

import java.util.concurrent.*;

/**
 * Each worker waits on a latch that only tasks in its own queue would count down.
 * The twin runs those tasks on another pool.
 */
public class LatchStarved {
    static Executor chunks;

    static final class ChunkImport implements Runnable {
        private final CountDownLatch done;

        ChunkImport(CountDownLatch done) {
            this.done = done;
        }

        @Override
        public void run() {
            Sample.pause(100);
            done.countDown();
        }
    }

    static String importFile() throws InterruptedException {
        CountDownLatch done = new CountDownLatch(2);
        chunks.execute(new ChunkImport(done));
        chunks.execute(new ChunkImport(done));
        done.await();
        return "imported";
    }

    public static void main(String[] args) throws Exception {
        boolean sick = Sample.startSick(args);
        ThreadPoolExecutor imports = Sample.fixedPool("import-worker", 4);
        chunks = sick ? imports : Sample.fixedPool("chunk-worker", 8);
        if (sick) {
            Sample.burst(imports, LatchStarved::importFile);
            Sample.awaitThreads("import-worker", 4, "LatchStarved.importFile");
        } else {
            Sample.steady(imports, 30, LatchStarved::importFile);
        }
        Sample.ready();
    }
}

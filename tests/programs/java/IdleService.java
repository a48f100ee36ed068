import java.util.concurrent.*;

/** IdleService POOLS WORKERS: pools that are idle, but for one short task each 50 ms among them. */
public class IdleService {
    static final ThreadLocal<byte[]> BUFFER = ThreadLocal.withInitial(() -> new byte[256]);

    static int serve() throws InterruptedException {
        Thread.sleep(20);
        return BUFFER.get().length;
    }

    public static void main(String[] args) throws Exception {
        ThreadPoolExecutor[] pools = new ThreadPoolExecutor[Integer.parseInt(args[0])];
        int workers = Integer.parseInt(args[1]);
        for (int p = 0; p < pools.length; p++) {
            pools[p] = Sample.fixedPool("service-" + p + "-worker", workers);
            for (int w = 0; w < workers; w++) {
                pools[p].submit(IdleService::serve);
            }
        }
        Sample.thread("client", () -> {
            for (int request = 0;; request++) {
                pools[request % pools.length].submit(IdleService::serve);
                Thread.sleep(50);
            }
        });
        Sample.announce();
        while (System.in.read() >= 0) {}
        Runtime.getRuntime().halt(0);
    }
}

import java.util.concurrent.*;

/**
 * A buffer that was meant for a few pooled threads is made for each of 4,000 virtual ones: 250 MB.
 * In "inherited" each thread gets a copy of its parent's. The twin's threads all inherit one
 * and the same buffer.
 */
public class VirtualThreadLocals {
    static final int CLIENTS = 4000;
    static final int BUFFER_BYTES = 64 * 1024;
    static final ThreadLocal<byte[]> BUFFER = ThreadLocal.withInitial(() -> new byte[BUFFER_BYTES]);
    static final ThreadLocal<byte[]> SHARED = new InheritableThreadLocal<>();
    static final ThreadLocal<byte[]> COPIED = new InheritableThreadLocal<>() {
        @Override
        protected byte[] childValue(byte[] parent) {
            return parent.clone();
        }
    };

    public static void main(String[] args) throws Exception {
        String mode = Sample.start(args, "inherited");
        if (!mode.equals("sick")) {
            (mode.equals("inherited") ? COPIED : SHARED).set(new byte[BUFFER_BYTES]);
        }
        CountDownLatch connected = new CountDownLatch(CLIENTS);
        ThreadFactory factory = Thread.ofVirtual().name("client-", 1).factory();
        Sample.submit(Executors.newThreadPerTaskExecutor(factory), CLIENTS, () -> {
            if (mode.equals("sick")) {
                BUFFER.get();
            }
            connected.countDown();
            Thread.sleep(Sample.FOREVER);
            return null;
        });
        connected.await();
        Sample.ready();
    }
}
